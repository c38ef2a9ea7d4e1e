"""Ruby, through scip-ruby."""

from scip_fresh.indexers.recipe import Recipe, words

RECIPE = Recipe(
    name="scip-ruby",
    language="ruby",
    rank=80,
    markers=words("Gemfile Gemfile.lock *.gemspec"),
    sources=words("*.rb *.rbi"),
    config=words("Gemfile Gemfile.lock *.gemspec"),
    exclude=words("/vendor/ node_modules/"),
    command=words("scip-ruby --index-file {output}"),
    install="gem install scip-ruby",
    local_state=words("Gemfile.lock sorbet/config"),
)
