"""PHP, through scip-php."""

from scip_fresh.indexers.recipe import Recipe, words

RECIPE = Recipe(
    name="scip-php",
    language="php",
    rank=90,
    markers=("composer.json",),
    sources=("*.php",),
    config=words("composer.json composer.lock"),
    exclude=words("/vendor/ node_modules/"),
    command=("scip-php",),
    install="composer require --dev davidrjenni/scip-php:dev-main",
    local_state=words("composer.lock vendor/composer/installed.json"),
    local_bin="vendor/bin",
    package="davidrjenni/scip-php",
    writes="index.scip",
)
