"""Java and Kotlin, through scip-java. Its releases before 0.13 also index Scala."""

from scip_fresh.indexers.recipe import Recipe, words

BAZEL_MARKERS = ("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel")

RECIPE = Recipe(
    name="scip-java",
    language="java",
    rank=50,
    markers=(
        *words("pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts"),
        *BAZEL_MARKERS,
    ),
    sources=words("*.java *.kt *.scala"),
    config=words(
        "pom.xml *.gradle *.gradle.kts gradle.properties gradle.lockfile *.versions.toml"
        " gradle-wrapper.properties maven-wrapper.properties maven.config *.sbt"
        " MODULE.bazel WORKSPACE WORKSPACE.bazel BUILD.bazel *.bzl .bazelrc scip-java.json"
        " *.proto *.thrift *.avsc *.avdl *.g4 *.jj *.wsdl"
    ),
    exclude=words(
        "/target/ /build/ generated-sources/ generated-test-sources/ .gradle/ node_modules/"
    ),
    command=words("scip-java index --output {output}"),
    install=(
        "coursier bootstrap --standalone -o scip-java org.scip-code:scip-java:latest.release"
        " --main org.scip_code.scip_java.ScipJava"
    ),
    warning="scip-java runs a full build, and cleans the previous build's output first.",
    local_state=words("gradle.properties gradle/libs.versions.toml .mvn/maven.config"),
    has_build_report=True,
)
