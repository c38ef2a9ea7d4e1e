"""Runs Maven for scip-java."""

from scip_fresh.indexers.recipe import words

# The switches of plugins that check, document or rewrite the code, and that no compiler waits for.
_SKIPPED = words(
    "maven.javadoc maven.source enforcer checkstyle spotless.check spotless.apply fmt formatter"
    " rat license spotbugs pmd animal.sniffer jacoco gpg"
)
# A module may need its sibling's jar, and one that fails must not keep the rest from being indexed.
BUILD_ARGUMENTS = (
    *words("--batch-mode --fail-never clean package -DskipTests"),
    *(f"-D{plugin}.skip=true" for plugin in _SKIPPED),
)
