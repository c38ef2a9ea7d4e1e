"""The names that indexers give themselves in an index."""

TYPESCRIPT = "scip-typescript"
PYTHON = "scip-python"
RUST = "rust-analyzer"
GO = "scip-go"
JAVA = "scip-java"
DOTNET = "scip-dotnet"
CLANG = "scip-clang"
