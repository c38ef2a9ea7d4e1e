"""Go, through scip-go."""

from scip_fresh.indexers.recipe import Recipe, words

RECIPE = Recipe(
    name="scip-go",
    language="go",
    rank=40,
    markers=("go.mod",),
    sources=("*.go",),
    config=words("go.mod go.sum go.work go.work.sum"),
    exclude=words("testdata/ node_modules/"),
    # The version would otherwise come from HEAD.
    command=words("scip-go --module-version v0.0.0 --output {output}"),
    install="go install github.com/scip-code/scip-go/cmd/scip-go@latest",
    local_state=words("go.sum go.work go.work.sum vendor/modules.txt"),
    variables=words("GOOS GOARCH GOFLAGS GOWORK CGO_ENABLED"),
    nests=True,
    has_build_report=True,
)
