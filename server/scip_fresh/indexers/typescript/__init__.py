"""TypeScript and JavaScript, through scip-typescript."""

from scip_fresh.indexers.recipe import NODE_BIN, Recipe, words

RECIPE = Recipe(
    name="scip-typescript",
    language="typescript",
    rank=10,
    markers=words("tsconfig.json jsconfig.json package.json"),
    sources=words("*.ts *.tsx *.mts *.cts *.js *.jsx *.mjs *.cjs"),
    config=words(
        "tsconfig*.json jsconfig*.json package.json package-lock.json npm-shrinkwrap.json"
        " pnpm-lock.yaml pnpm-workspace.yaml yarn.lock bun.lock bun.lockb"
    ),
    exclude=words("node_modules/ dist/ .yarn/ .pnp.cjs .pnp.loader.mjs site-packages/"),
    command=words("scip-typescript index --output {output}"),
    install="npm install -g @sourcegraph/scip-typescript",
    local_state=words(
        "tsconfig.json package.json package-lock.json pnpm-lock.yaml yarn.lock"
        " node_modules/.package-lock.json node_modules/.pnpm/lock.yaml"
        " node_modules/.yarn-integrity node_modules/.yarn-state.yml"
    ),
    traced=True,
    imported=("*.json",),
    local_bin=NODE_BIN,
    package="@sourcegraph/scip-typescript",
    npx_version="0.4.0",
)
