"""C# and Visual Basic, through scip-dotnet."""

from scip_fresh.indexers.recipe import Recipe, words

RECIPE = Recipe(
    name="scip-dotnet",
    language="dotnet",
    rank=70,
    markers=words("*.sln *.slnx *.csproj *.vbproj"),
    sources=words("*.cs *.vb"),
    config=words(
        "*.sln *.slnx *.csproj *.vbproj *.props *.targets global.json packages.lock.json"
        " packages.config nuget.config NuGet.config NuGet.Config"
    ),
    exclude=words("obj/ node_modules/"),
    command=words("scip-dotnet index --output {output}"),
    install="dotnet tool install --global scip-dotnet",
    local_state=("packages.lock.json",),
)
