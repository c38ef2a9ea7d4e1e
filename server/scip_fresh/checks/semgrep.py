"""Holds Semgrep's findings against the rule pack that is current."""

from scip_fresh.checks.fields import compare_versions
from scip_fresh.model.registry import Slice, register_index_freshness_check
from scip_fresh.model.verdicts import IndexFreshness


@register_index_freshness_check("semgrep")
def check_semgrep(slice_: Slice, head: str) -> IndexFreshness:
    return compare_versions("semgrep", "rule_pack_version", slice_)
