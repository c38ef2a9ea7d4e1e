"""The built-in indexers, as data. Every check imports this, so it imports next to nothing."""

from typing import NamedTuple


class Recipe(NamedTuple):
    """How to find, watch and index one language's projects."""

    # The configuration's `indexer` value, and the tool name that its indexes record.
    name: str
    language: str
    # File names, or `*.ext`, that make a folder a project.
    markers: tuple[str, ...]
    # Gitignore patterns. Sources are all `*.ext`.
    sources: tuple[str, ...]
    config: tuple[str, ...]
    exclude: tuple[str, ...]
    # `{output}` stands for the path to write.
    command: tuple[str, ...]
    install: str
    warning: str = ""
    # Inputs in a project's folder and its ancestors, even if git ignores them or they are absent.
    local_state: tuple[str, ...] = ()
    # Where a project keeps its own copy of the indexer.
    local_bin: str = ""
    # The indexer's npm or Composer package, and the version to run through npx, if any.
    package: str = ""
    npx_version: str = ""
    # What the indexer writes in the project's folder when it has no output flag.
    writes: str = ""
    # Whether a workspace mostly in this language is a project even with no marker.
    needs_no_marker: bool = False


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


NODE_BIN = "node_modules/.bin"
BAZEL_MARKERS = ("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel")

RECIPES: tuple[Recipe, ...] = (
    Recipe(
        name="scip-typescript",
        language="typescript",
        markers=_words("tsconfig.json jsconfig.json package.json"),
        sources=_words("*.ts *.tsx *.mts *.cts *.js *.jsx *.mjs *.cjs"),
        config=_words(
            "tsconfig*.json jsconfig*.json package.json package-lock.json npm-shrinkwrap.json"
            " pnpm-lock.yaml pnpm-workspace.yaml yarn.lock bun.lock bun.lockb"
        ),
        exclude=_words("node_modules/ .yarn/ .pnp.cjs .pnp.loader.mjs site-packages/"),
        command=_words("scip-typescript index --output {output}"),
        install="npm install -g @sourcegraph/scip-typescript",
        local_state=_words(
            "tsconfig.json package.json package-lock.json pnpm-lock.yaml yarn.lock"
            " node_modules/.package-lock.json node_modules/.pnpm/lock.yaml"
            " node_modules/.yarn-integrity node_modules/.yarn-state.yml"
        ),
        local_bin=NODE_BIN,
        package="@sourcegraph/scip-typescript",
        npx_version="0.4.0",
    ),
    Recipe(
        name="scip-python",
        language="python",
        markers=_words(
            "pyproject.toml setup.py setup.cfg requirements.txt Pipfile"
            " pyrightconfig.json scip-pyrightconfig.json"
        ),
        sources=_words("*.py *.pyi"),
        config=_words(
            "pyproject.toml setup.cfg pyrightconfig.json scip-pyrightconfig.json requirements*.txt"
            " Pipfile Pipfile.lock poetry.lock uv.lock pdm.lock pylock*.toml .python-version"
        ),
        exclude=_words("site-packages/ .venv/ /venv/ .tox/ .nox/ __pycache__/ node_modules/"),
        command=_words("scip-python index --output {output}"),
        install="npm install -g @sourcegraph/scip-python",
        local_state=_words(
            "pyrightconfig.json scip-pyrightconfig.json poetry.lock uv.lock pdm.lock Pipfile.lock"
        ),
        local_bin=NODE_BIN,
        package="@sourcegraph/scip-python",
        npx_version="0.6.6",
        needs_no_marker=True,
    ),
    Recipe(
        name="rust-analyzer",
        language="rust",
        markers=("Cargo.toml",),
        sources=("*.rs",),
        config=_words(
            "Cargo.toml Cargo.lock rust-toolchain rust-toolchain.toml rust-project.json *.proto"
        ),
        exclude=("/target/",),
        command=_words("rust-analyzer scip . --output {output}"),
        install="rustup component add rust-analyzer",
        local_state=_words("Cargo.lock .cargo/config.toml .cargo/config"),
    ),
    Recipe(
        name="scip-go",
        language="go",
        markers=("go.mod",),
        sources=("*.go",),
        config=_words("go.mod go.sum go.work go.work.sum"),
        exclude=_words("testdata/ node_modules/"),
        # The version would otherwise come from HEAD.
        command=_words("scip-go --module-version v0.0.0 --output {output}"),
        install="go install github.com/scip-code/scip-go/cmd/scip-go@latest",
        local_state=_words("go.sum go.work go.work.sum vendor/modules.txt"),
    ),
    Recipe(
        name="scip-java",
        language="java",
        markers=(
            *_words("pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts"),
            *BAZEL_MARKERS,
        ),
        sources=_words("*.java *.kt *.scala"),
        config=_words(
            "pom.xml *.gradle *.gradle.kts gradle.properties gradle.lockfile *.versions.toml"
            " gradle-wrapper.properties maven-wrapper.properties maven.config *.sbt"
            " MODULE.bazel WORKSPACE WORKSPACE.bazel BUILD.bazel *.bzl .bazelrc *.proto"
        ),
        exclude=_words("/target/ /build/ .gradle/ node_modules/"),
        command=_words("scip-java index --output {output}"),
        install=(
            "coursier bootstrap --standalone -o scip-java org.scip-code:scip-java:latest.release"
            " --main org.scip_code.scip_java.ScipJava"
        ),
        warning="scip-java runs a full build, and cleans the previous build's output first.",
        local_state=_words("gradle.properties gradle/libs.versions.toml .mvn/maven.config"),
    ),
    Recipe(
        name="scip-clang",
        language="cpp",
        markers=("compile_commands.json",),
        sources=_words("*.c *.cc *.cpp *.cxx *.h *.hh *.hpp *.hxx *.inc *.inl *.ipp *.cu *.cuh"),
        config=("compile_commands.json",),
        exclude=_words("CMakeFiles/ node_modules/"),
        command=_words("scip-clang --index-output-path={output}"),
        install="download it from https://github.com/sourcegraph/scip-clang/releases",
        local_state=_words("compile_commands.json build/compile_commands.json"),
    ),
    Recipe(
        name="scip-dotnet",
        language="dotnet",
        markers=_words("*.sln *.csproj *.vbproj"),
        sources=_words("*.cs *.vb"),
        config=_words(
            "*.sln *.slnx *.csproj *.vbproj *.props *.targets global.json packages.lock.json"
            " packages.config nuget.config NuGet.config NuGet.Config"
        ),
        exclude=_words("obj/ node_modules/"),
        command=_words("scip-dotnet index --output {output}"),
        install="dotnet tool install --global scip-dotnet",
        local_state=_words("packages.lock.json obj/project.assets.json"),
    ),
    Recipe(
        name="scip-ruby",
        language="ruby",
        markers=_words("Gemfile Gemfile.lock *.gemspec"),
        sources=_words("*.rb *.rbi"),
        config=_words("Gemfile Gemfile.lock *.gemspec"),
        exclude=_words("/vendor/ node_modules/"),
        command=_words("scip-ruby --index-file {output}"),
        install="gem install scip-ruby",
        local_state=_words("Gemfile.lock sorbet/config"),
    ),
    Recipe(
        name="scip-php",
        language="php",
        markers=("composer.json",),
        sources=("*.php",),
        config=_words("composer.json composer.lock"),
        exclude=_words("/vendor/ node_modules/"),
        command=("scip-php",),
        install="composer require --dev davidrjenni/scip-php",
        local_state=_words("composer.lock vendor/composer/installed.json"),
        local_bin="vendor/bin",
        package="davidrjenni/scip-php",
        writes="index.scip",
    ),
    Recipe(
        name="scip-dart",
        language="dart",
        markers=("pubspec.yaml",),
        sources=("*.dart",),
        config=_words("pubspec.yaml pubspec.lock pubspec_overrides.yaml analysis_options.yaml"),
        exclude=_words(".dart_tool/ /build/"),
        command=_words("dart pub global run scip_dart ./ --output {output}"),
        install="dart pub global activate scip_dart",
        local_state=_words("pubspec.lock pubspec_overrides.yaml .dart_tool/package_config.json"),
    ),
)


def recipe_named(name: str) -> Recipe | None:
    """Returns the recipe that a configuration's `indexer` names."""
    return next((recipe for recipe in RECIPES if recipe.name == name), None)


def recipe_for_tool(tool_name: str) -> Recipe | None:
    """Returns the recipe for the tool name that an index records: each tool records its own."""
    return recipe_named(tool_name)
