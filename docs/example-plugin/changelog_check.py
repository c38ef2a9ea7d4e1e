"""Says when CHANGELOG.md's newest heading is not the version in the VERSION file."""

import re
from datetime import UTC, datetime
from pathlib import Path

from scip_fresh import DigestMismatch, Fresh, IndexFreshness, Stale, register_index_freshness_check


def gather(workspace: Path) -> dict[str, object] | None:
    if not (workspace / "VERSION").exists():
        return None
    changelog = (workspace / "CHANGELOG.md").read_text(encoding="utf-8-sig")
    newest = re.search(r"^## (\S+) \((\d{4}-\d\d-\d\d)\)", changelog, re.MULTILINE)
    return {
        "version": (workspace / "VERSION").read_text(encoding="utf-8-sig").strip(),
        "described": newest[1] if newest else "nothing",
        "date": newest[2] if newest else None,
    }


@register_index_freshness_check("changelog", gather=gather, watch=["/VERSION", "/CHANGELOG.md"])
def check(slice_: dict[str, object], head: str) -> IndexFreshness:
    version, described = str(slice_["version"]), str(slice_["described"])
    if version != described:
        return Stale(reason=DigestMismatch(expected=version, actual=described))
    return Fresh(indexed_at=datetime.fromisoformat(str(slice_["date"])).replace(tzinfo=UTC))
