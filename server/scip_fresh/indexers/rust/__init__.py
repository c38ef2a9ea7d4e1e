"""Rust, through rust-analyzer."""

from scip_fresh.indexers.recipe import Recipe, words

RECIPE = Recipe(
    name="rust-analyzer",
    language="rust",
    rank=30,
    markers=("Cargo.toml",),
    sources=("*.rs",),
    config=words(
        "Cargo.toml Cargo.lock rust-toolchain rust-toolchain.toml rust-project.json *.proto"
    ),
    exclude=("/target/",),
    command=words("rust-analyzer scip . --output {output}"),
    install="rustup component add rust-analyzer",
    local_state=words("Cargo.lock .cargo/config.toml .cargo/config"),
    variables=words("RUSTUP_TOOLCHAIN"),
    nests=True,
    has_build_report=True,
)
