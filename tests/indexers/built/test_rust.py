"""The real rust-analyzer, on a workspace with a build script, a path dependency and a download."""

import pytest

from tests.indexers.built.built import Built

PROGRAMS = ("cargo", "rust-analyzer")
BUILD_SCRIPT = """fn main() {
    println!("cargo:rerun-if-changed=names.txt");
    let name = std::fs::read_to_string("names.txt").unwrap();
    let path = std::env::var("OUT_DIR").unwrap() + "/names.rs";
    std::fs::write(path, format!("pub fn {name}() {{}}")).unwrap();
}
"""
SHOP = """#[path = "../../shared/money.rs"]
mod money;
#[cfg(any())]
mod off;
pub fn pay() {
    itoa::Buffer::new().format(cart::total() + tax::rate() + money::CENT);
    cart::named();
}
"""


def crate(name, *lines):
    return "\n".join([f"[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'", *lines])


FILES = {
    ".gitignore": "target/\n",
    "README.md": "A shop.\n",
    "app/Cargo.toml": crate(
        "shop",
        "[workspace]\nmembers = ['cart']\nexclude = ['fuzz']",
        "[dependencies]\nitoa = '1'\ncart.path = 'cart'\ntax.path = '../tax'",
    ),
    "app/src/lib.rs": SHOP,
    "app/src/off.rs": "pub fn off() {}\n",
    "app/cart/Cargo.toml": crate("cart"),
    "app/cart/build.rs": BUILD_SCRIPT,
    "app/cart/names.txt": "named",
    "app/cart/notes.txt": "No script reads this.",
    "app/cart/src/lib.rs": 'include!(concat!(env!("OUT_DIR"), "/names.rs"));\n'
    "pub fn total() -> u8 { 1 }\n",
    "app/fuzz/Cargo.toml": crate("fuzz"),
    "app/fuzz/src/lib.rs": "pub fn fuzz() {}\n",
    "shared/money.rs": "pub const CENT: u8 = 1;\n",
    "tax/Cargo.toml": crate("tax"),
    "tax/src/lib.rs": "pub fn rate() -> u8 { 2 }\n",
    "tax/tests/own.rs": "fn own() {}\n",
}


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    repo = Built.create(tmp_path_factory.mktemp("rust"), FILES).build()
    repo.commit()  # Cargo has written its lock file.
    return repo


def test_the_index_is_connected_and_says_what_it_leaves_out(indexed):
    assert indexed.outcome() == "fresh"
    symbols = indexed.symbols_in("src/lib.rs")
    assert all(name in symbols for name in ("cargo itoa", "total().", "rate().", "named()."))
    assert indexed.gaps() == {"not_built": ["app/src/off.rs"]}
    unindexed = {project["root"] for project in indexed.details()["unindexed_projects"]}
    assert unindexed == {"app/fuzz", "tax"}


def test_whatever_leaves_it_fresh_leaves_a_rebuild_the_same(indexed, tmp_path):
    outside = {"app/fuzz/Cargo.toml", "app/fuzz/src/lib.rs", "tax/tests/own.rs"}
    harmless = indexed.copy(tmp_path / "repo").harmless_files()
    assert harmless == {"README.md", "app/cart/notes.txt", *outside}


def test_a_clone_adopts_it_and_marks_a_moved_definition(indexed, tmp_path):
    clone = indexed.adopted_by_a_clone(tmp_path / "clone")
    clone.prepend("tax/src/lib.rs", "\n")
    assert clone.outcome() == "digest_mismatch"
    assert clone.misleads_after_moving("app/cart/src/lib.rs", "app/src/lib.rs")


def test_a_dependency_that_cannot_be_fetched_is_named(tmp_path):
    files = {"app/Cargo.toml": crate("a", "[dependencies]\nitoa = '1'"), "app/src/lib.rs": "\n"}
    repo = Built.create(tmp_path / "repo", files)
    repo.env = {"CARGO_HOME": str(tmp_path / "cargo"), "CARGO_NET_OFFLINE": "true"}
    assert repo.build().outcome() == "fresh"
    assert "cargo fetch" in repo.details()["summary"]
