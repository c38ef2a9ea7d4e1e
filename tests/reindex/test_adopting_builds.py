"""Adoption where the disk is not the commit's bytes: build output, LFS, filters, partial clones."""

import os
import shutil

import pytest

from scip_fresh.scip.by_products import without_by_products
from tests.support.indexes import encode_document, encode_metadata
from tests.support.repos import SAMPLES, Repo

CART = "shop/cart.py"


@pytest.fixture
def bare(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "python", index=True)
    repo.write(".git/info/exclude", "index.scip\n")
    return repo


def clone(repo, path, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", *options, repo.path.as_uri(), path)
    shutil.copy(SAMPLES / "python/index.scip", path)
    return Repo(path)


@pytest.mark.parametrize(
    ("sample", "source"),
    [("go", "cart/cart.go"), ("dotnet/Lib", "Cart.cs"), ("php", "src/One.php")],
)
def test_an_untouched_checkout_is_not_stale_and_is_adopted(tmp_path, sample, source):
    repo = Repo.sample(tmp_path / "repo", sample, index=True)
    repo.expect("provenance_unknown")
    repo.run("stamp", "--commit", "HEAD", code=0)
    repo.expect("fresh")
    repo.prepend(source, "\n")
    repo.expect("digest_mismatch", {source: "modified"})


def test_a_first_dotnet_index_takes_one_run(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "dotnet/Lib")
    indexer = tmp_path / "bin/scip-dotnet"
    indexer.parent.mkdir()
    indexer.write_text(f"""#!/bin/sh
echo run >> '{tmp_path}/runs'
mkdir -p obj/Debug/net10.0
echo "// $$" > obj/Debug/net10.0/Lib.AssemblyInfo.cs
cp '{SAMPLES}/dotnet/Lib/index.scip' "$3"
""")
    indexer.chmod(0o755)
    repo.env = {"PATH": f"{indexer.parent}{os.pathsep}{os.environ['PATH']}"}
    repo.reindex()
    assert (tmp_path / "runs").read_text() == "run\n"
    shutil.rmtree(repo / "obj")
    repo.expect("fresh")


def test_a_dotnet_build_changes_nothing(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "dotnet/Lib", index=True)
    repo.run("stamp", code=0)
    for name in ("first", "second"):
        commit = repo.commit("README.md", name)
        repo.write("obj/Debug/net10.0/Lib.AssemblyInfo.cs", f"// 1.0.0+{commit}\n")
        repo.write("obj/project.assets.json", "{}")
        repo.expect("fresh")


@pytest.mark.parametrize(
    ("tool", "made", "own"),
    [
        ("scip-java", "app/target/generated-sources/A.java", "src/x/target/generated/A.java"),
        ("scip-java", "build/generated/source/A.java", "build/src/main/java/A.java"),
        ("scip-dotnet", "../.nuget/packages/sdk/Program.cs", "objects/A.cs"),
        ("scip-go", f".cache/ab/{'ab' * 32}-d", "ab/a.go"),
    ],
)
def test_by_products_are_told_from_sources(tool, made, own):
    assert list(without_by_products(tool, [made, own])) == [own]


def test_cleaning_away_a_generated_document_leaves_an_adopted_index_fresh(tmp_path):
    repo = Repo.create(tmp_path / "repo", {"a.py": "", ".gitignore": "gen/\n", "gen/b.py": "b"})
    repo.write(
        "index.scip", encode_metadata() + encode_document("a.py") + encode_document("gen/b.py")
    )
    repo.run("stamp", code=0)
    repo.write("gen/b.py", "c")
    repo.expect("digest_mismatch", {"gen/b.py": "modified"})
    shutil.rmtree(repo / "gen")
    repo.expect("fresh")


def test_only_a_file_that_a_checkout_would_have_is_missed(tmp_path):
    top = Repo.create(tmp_path / "top", {"app/a.py": "", ".gitignore": "gen/\n"})
    absent = ["gen/api.py", "../gen/b.py", "../../cache/c.py", "/usr/d.py", "C:/sdk/e.py"]
    repo = Repo(top / "app")
    repo.configure()
    index = encode_metadata() + b"".join(map(encode_document, ["a.py", *absent]))
    repo.write("index.scip", index + encode_document("gone.py") + encode_document("../lib/gone.py"))
    repo.expect("digest_mismatch", {"gone.py": "deleted", "../lib/gone.py": "deleted"})
    repo.write("index.scip", index)
    repo.expect("provenance_unknown")
    repo.run("stamp", "--commit", "HEAD", code=0)
    repo.expect("fresh")


@pytest.mark.parametrize("attribute", ["filter=lfs", "ident", "working-tree-encoding=UTF-16"])
def test_a_file_that_checking_out_alters_is_as_committed(bare, attribute):
    bare.write(".gitattributes", f"uv.lock {attribute}\n")
    if attribute == "filter=lfs":
        use_lfs(bare)
    bare.commit("uv.lock", "# $Id$\n".encode("utf-16" if "UTF" in attribute else "ascii"))
    (bare / "uv.lock").unlink()
    bare.git("restore", "uv.lock")
    assert bare.git("hash-object", "--no-filters", "uv.lock") != bare.git("rev-parse", ":uv.lock")
    bare.run("stamp", "--commit", "HEAD", code=0)
    bare.expect("fresh")


@pytest.mark.parametrize("name", ["lfs", "cipher"])
def test_an_earlier_source_is_read_through_its_filter(bare, name):
    if name == "lfs":
        use_lfs(bare)
    for way in ("clean", "smudge"):
        bare.git("config", f"filter.cipher.{way}", "tr a-z n-za-m")
    bare.write(".gitattributes", f"cart.py filter={name}\n")
    bare.git("add", "--renormalize", ".")
    built = bare.commit()
    bare.run("stamp", "--commit", "HEAD", code=0)
    bare.expect("fresh")
    bare.prepend(CART, "\n")
    bare.commit()
    assert CART in bare.run("stamp", "--commit", "HEAD", code=1).stderr
    bare.run("stamp", "--commit", built, code=0)
    bare.expect("commits_behind", {CART: "modified"})
    bare.git("checkout", built)
    bare.expect("fresh")


def use_lfs(repo):
    if not shutil.which("git-lfs"):
        assert not os.environ.get("CI"), "CI must have git-lfs"
        pytest.skip("needs git-lfs")
    repo.git("lfs", "install", "--local")


@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_a_blobless_clone_is_exact_without_fetching(bare, tmp_path, autocrlf):
    built = bare.git("rev-parse", "HEAD")
    bare.prepend(CART, "\n")
    bare.commit()
    options = "--filter=blob:none", f"--config=core.autocrlf={autocrlf}"
    partial = clone(bare, tmp_path / "partial", *options)
    objects = partial.git("count-objects", "--verbose")
    partial.run("stamp", "--commit", built, code=0)
    partial.expect("commits_behind", {CART: "modified"})
    assert partial.git("count-objects", "--verbose") == objects
    if autocrlf == "false":
        partial.git("checkout", built)
        partial.expect("fresh")
