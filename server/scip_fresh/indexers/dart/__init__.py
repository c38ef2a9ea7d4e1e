"""Dart, through scip_dart."""

from scip_fresh.indexers.recipe import Recipe, words

RECIPE = Recipe(
    name="scip-dart",
    language="dart",
    rank=100,
    markers=("pubspec.yaml",),
    sources=("*.dart",),
    config=words("pubspec.yaml pubspec.lock pubspec_overrides.yaml analysis_options.yaml"),
    exclude=words(".dart_tool/ /build/"),
    command=words("dart pub global run scip_dart ./ --output {output}"),
    install="dart pub global activate scip_dart",
    local_state=words("pubspec.lock pubspec_overrides.yaml .dart_tool/package_config.json"),
    nests=True,
)
