"""The messages and settings that scip-fresh adds to the Language Server Protocol."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from scip_fresh.model.report import Report
from scip_fresh.model.verdicts import Frozen

STATUS = "scipFresh/status"
CHECK = "scipFresh/check"
REINDEX = "scipFresh.reindex"
STAMP = "scipFresh.stamp"
TRUST = "scipFresh.trust"


class Status(Frozen):
    """The state of one workspace folder."""

    workspace: str
    root: str
    """The URI that the report's paths are relative to: the folder, or an ancestor of it."""
    revision: int
    busy: bool
    report: Report


class CommandArgument(Frozen):
    """The optional argument of each command."""

    workspace: str | None = None
    name: str | None = None
    force: bool = False


class _Section(Frozen):
    # An editor keeps its own settings in the same section.
    model_config = ConfigDict(extra="ignore", alias_generator=to_camel)


class DiagnosticSettings(_Section):
    """Which diagnostics are shown, and how loudly."""

    severity: Literal["auto", "error", "warning", "information", "hint", "off"] = "auto"
    moved_definitions: bool = True
    unsaved_changes: bool = False


class Settings(_Section):
    """The `scipFresh` section of the editor's settings."""

    diagnostics: DiagnosticSettings = DiagnosticSettings()
    auto_reindex: Literal["off", "onHeadChange", "onIdle"] = "off"
    auto_reindex_delay: Annotated[float, Field(ge=0, le=86_400)] = 30
    trusted: bool = True
    """False in an editor's restricted mode, where nothing may run."""
