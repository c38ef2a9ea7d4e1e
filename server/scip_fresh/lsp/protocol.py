"""The messages and settings that scip-fresh adds to the Language Server Protocol."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from scip_fresh.model.frozen import Frozen
from scip_fresh.model.report import Report, UnindexedProject
from scip_fresh.model.steps import Step

SECTION = "scipFresh"
STATUS = "scipFresh/status"
CHECK = "scipFresh/check"
NOTICE = "scipFresh/notice"
NOT_INDEXED = "scipFresh/notIndexed"
REINDEX = "scipFresh.reindex"
STAMP = "scipFresh.stamp"
FORGET = "scipFresh.forget"
TRUST = "scipFresh.trust"
REVOKE = "scipFresh.revoke"
CANCEL = "scipFresh.cancel"

NoticeStep = Step | Literal["open_log", "open_note", "save", "skip_saving"]


class CommandArgument(Frozen):
    """The optional argument of each command."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=False)

    workspace: str | None = None
    name: str | None = None
    language: str | None = None
    """Chooses among the projects of the folder that `name` gives."""
    force: bool = False
    commit: str | None = None
    """The commit that an index to be stamped was built from."""
    wait: bool = True
    """False to have the reply at once, while the command carries on."""
    save: tuple[str, ...] | None = None
    """The URIs that the client is to save first. Once it is given, no saving is offered."""
    accept: str | None = None
    """For `trust`, the user's answer given in advance: "automatic", or a question's token."""


class Unbuilt(UnindexedProject):
    """A project that has no index yet."""

    title: str
    name: str
    """With `language`, the argument of the re-index that builds it."""


class Status(Frozen):
    """The state of one of the editor's folders."""

    workspace: str
    root: str
    """The URI that the report's paths are relative to: the folder, or an ancestor of it."""
    revision: int
    busy: bool
    report: Report
    titles: dict[str, str]
    """What to call each entry of the report in front of the user."""
    packages: dict[str, str]
    """The package's name, for the path of each change to a dependency."""
    unbuilt: tuple[Unbuilt, ...]


class Notice(Frozen):
    """A message whose next steps the client words as buttons."""

    severity: Literal["error", "warning", "information"]
    message: str
    steps: tuple[NoticeStep, ...] = ()
    argument: CommandArgument = CommandArgument()
    """What the steps apply to."""
    file: str | None = None
    """The URI that `open_log` or `open_note` opens."""


class NotIndexed(Frozen):
    """The open source files for which no index has a document."""

    uris: tuple[str, ...]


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
    auto_reindex: Literal["off", "onSave", "onHeadChange", "onIdle"] = "off"
    auto_reindex_delay: Annotated[float, Field(ge=0, le=86_400)] = 30
    trusted: bool = True
    """False in an editor's restricted mode, where nothing may run."""
