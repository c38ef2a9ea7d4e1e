"""The real scip-java, on Maven modules with a generator, a download, and one that fails."""

import shutil

import pytest

from tests.indexers.built.built import Built

PROGRAMS = ("mvn", "scip-java")
pytestmark = pytest.mark.timeout(600)

SETTINGS = """<packaging>pom</packaging><properties>
  <maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target>
</properties>"""
GENERATOR = """<build><plugins><plugin>
  <groupId>org.codehaus.mojo</groupId><artifactId>templating-maven-plugin</artifactId>
  <version>3.0.0</version>
  <executions><execution><goals><goal>filter-sources</goal></goals></execution></executions>
  <configuration><sourceDirectory>../../templates</sourceDirectory></configuration>
</plugin></plugins></build>"""
SHOP = """package shop;
class Shop {
  String pay() { return org.apache.commons.lang3.StringUtils.repeat(Made.NAME, Cart.total()); }
}
"""
CART = "app/cart/src/main/java/shop/Cart.java"
USER = "app/shop/src/main/java/shop/Shop.java"


def named(name, group="shop", version="1"):
    return f"<groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>"


def pom(name, body, parent=""):
    above = (
        f"<parent>{named('base')}<relativePath>{parent}</relativePath></parent>" if parent else ""
    )
    return f"""<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>{above}{named(name)}{body}</project>"""


def needs(*artifacts):
    each = "".join(f"<dependency>{artifact}</dependency>" for artifact in artifacts)
    return f"<dependencies>{each}</dependencies>"


def grouping(*modules):
    each = "".join(f"<module>{module}</module>" for module in modules)
    return pom("app", f"<packaging>pom</packaging><modules>{each}</modules>")


FILES = {
    ".gitignore": "target/\n",
    "README.md": "A shop.\n",
    "base/pom.xml": pom("base", SETTINGS),
    "app/pom.xml": grouping("cart", "shop"),
    "app/build.gradle": "// Maven is preferred.\n",
    "app/cart/pom.xml": pom("cart", GENERATOR, "../../base"),
    CART: "package shop;\npublic class Cart {\n  public static int total() { return 1; }\n}\n",
    "app/shop/pom.xml": pom(
        "shop",
        needs(named("cart"), named("commons-lang3", "org.apache.commons", "3.12.0")),
        "../../base",
    ),
    USER: SHOP,
    "app/shop/src/main/kotlin/Extra.kt": "class Extra\n",
    "app/shop/src/main/resources/shop.properties": "open=true\n",
    "templates/shop/Made.java": 'package shop;\nclass Made { static String NAME = "${a}"; }\n',
    "other/Other.java": "class Other {}\n",
}


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    return Built.create(tmp_path_factory.mktemp("maven"), FILES).build()


@pytest.fixture
def repo(indexed, tmp_path):
    return indexed.copy(tmp_path / "repo")


def test_the_index_is_connected_and_says_what_it_leaves_out(indexed):
    assert indexed.outcome() == "fresh"
    symbols = indexed.symbols_in(USER.removeprefix("app/"))
    assert all(name in symbols for name in ("commons-lang3 3.12.0", "Cart#total()", "Made#NAME"))
    assert indexed.gaps() == {"unsupported": ["app/shop/src/main/kotlin/Extra.kt"]}


def test_whatever_leaves_it_fresh_leaves_a_rebuild_the_same(repo):
    shutil.rmtree(repo / "app/cart/target")
    resource = "app/shop/src/main/resources/shop.properties"
    assert repo.harmless_files() == {"README.md", "other/Other.java", resource}


def test_a_clone_adopts_it_and_marks_a_moved_definition(indexed, tmp_path):
    clone = indexed.adopted_by_a_clone(tmp_path / "clone")
    assert clone.misleads_after_moving(CART, USER)


def test_a_module_that_fails_is_named_and_the_rest_is_indexed(repo):
    repo.write("app/shop/pom.xml", pom("shop", needs(named("nowhere")), "../../base"))
    repo.write("app/.mvn/maven.config", "--offline\n")
    repo.run("reindex", "app")
    assert repo.outcome() == "coverage_gap"
    assert repo.gaps()["project_failed"] == [USER]
    assert "Could not resolve dependencies" in repo.details()["summary"]
    assert "Cart#total()" in repo.symbols_in(CART.removeprefix("app/"))
