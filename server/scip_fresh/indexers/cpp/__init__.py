"""C and C++, through scip-clang."""

from scip_fresh.indexers.recipe import Recipe, words

RECIPE = Recipe(
    name="scip-clang",
    language="cpp",
    rank=60,
    markers=("compile_commands.json",),
    sources=words("*.c *.cc *.cpp *.cxx *.h *.hh *.hpp *.hxx *.inc *.inl *.ipp *.cu *.cuh"),
    config=("compile_commands.json",),
    exclude=words("CMakeFiles/ node_modules/"),
    command=words("scip-clang --index-output-path={output}"),
    install="download it from https://github.com/sourcegraph/scip-clang/releases",
    local_state=words("compile_commands.json build/compile_commands.json"),
)
