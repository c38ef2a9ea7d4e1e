"""Holds a runtime trace against the image that is built now."""

from scip_fresh.checks.fields import moment, unwrap
from scip_fresh.model.registry import Slice, register_index_freshness_check
from scip_fresh.model.verdicts import DigestMismatch, Fresh, IndexFreshness, Stale, cannot_tell


@register_index_freshness_check("runtime_trace")
def check_runtime_trace(slice_: Slice, head: str) -> IndexFreshness:
    values = unwrap("runtime_trace", slice_)
    if not values or values.get("trace_coverage_confidence") == "unavailable":
        return cannot_tell("upstream_runtime_trace_unavailable")
    built, traced = values.get("built_image_digest"), values.get("last_traced_image_digest")
    when = values.get("last_traced_at")
    if not all(isinstance(value, str | None) for value in (built, traced, when)):
        return cannot_tell("runtime_trace_slice_malformed")
    if not built:
        return cannot_tell("no_built_image")
    if not traced:
        return cannot_tell("no_trace_recorded")
    if built != traced:
        return Stale(reason=DigestMismatch(expected=str(built), actual=str(traced)))
    traced_at = moment(when)
    if traced_at is None:
        return cannot_tell("runtime_trace_slice_malformed")
    return Fresh(indexed_at=traced_at)
