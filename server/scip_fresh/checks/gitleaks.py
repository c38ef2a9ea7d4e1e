"""Holds Gitleaks' findings against the rule pack that is current."""

from scip_fresh.checks.fields import compare_versions
from scip_fresh.model.registry import Slice, register_index_freshness_check
from scip_fresh.model.verdicts import IndexFreshness


@register_index_freshness_check("gitleaks")
def check_gitleaks(slice_: Slice, head: str) -> IndexFreshness:
    return compare_versions("gitleaks", "rule_pack_version", slice_)
