"""C and C++, through scip-clang."""

from scip_fresh.indexers.recipe import Recipe, words

DATABASE = "compile_commands.json"

RECIPE = Recipe(
    name="scip-clang",
    language="cpp",
    rank=60,
    markers=(DATABASE,),
    sources=words("*.c *.cc *.cpp *.cxx *.h *.hh *.hpp *.hxx *.inc *.inl *.ipp *.cu *.cuh"),
    config=(DATABASE,),
    exclude=words("CMakeFiles/ node_modules/"),
    command=words("scip-clang --index-output-path={output}"),
    install="download it from https://github.com/sourcegraph/scip-clang/releases",
    local_state=(DATABASE, f"build/{DATABASE}"),
    build_folders=r"_?build|builddir|build[-_](?:debug|release)|cmake-build-.*|out",
)
