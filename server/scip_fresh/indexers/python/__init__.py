"""Python, through scip-python."""

from scip_fresh.indexers.recipe import NODE_BIN, Recipe, words

RECIPE = Recipe(
    name="scip-python",
    language="python",
    rank=20,
    markers=words(
        "pyproject.toml setup.py setup.cfg requirements.txt Pipfile"
        " pyrightconfig.json scip-pyrightconfig.json"
    ),
    sources=words("*.py *.pyi"),
    config=words(
        "pyproject.toml setup.cfg pyrightconfig.json scip-pyrightconfig.json requirements*.txt"
        " Pipfile Pipfile.lock poetry.lock uv.lock pdm.lock pylock*.toml .python-version"
    ),
    exclude=words("site-packages/ .venv/ /venv/ .tox/ .nox/ __pycache__/ node_modules/"),
    command=words("scip-python index --output {output}"),
    install="npm install -g @sourcegraph/scip-python",
    local_state=words(
        "pyrightconfig.json scip-pyrightconfig.json poetry.lock uv.lock pdm.lock Pipfile.lock"
    ),
    variables=("PYTHONPATH",),
    asks_python=True,
    traced=True,
    listed=words(".so .pyd .pth py.typed"),
    folders_are_modules=True,
    local_bin=NODE_BIN,
    package="@sourcegraph/scip-python",
    npx_version="0.6.6",
    needs_no_marker=True,
)
