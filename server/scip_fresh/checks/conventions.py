"""Holds convention findings against the catalog that is current."""

from scip_fresh.checks.fields import compare_versions
from scip_fresh.model.registry import Slice, register_index_freshness_check
from scip_fresh.model.verdicts import IndexFreshness


@register_index_freshness_check("conventions")
def check_conventions(slice_: Slice, head: str) -> IndexFreshness:
    return compare_versions("conventions", "catalog_version", slice_)
