"""What the editor has said that it can do."""

from typing import NamedTuple, Self

from scip_fresh.files.manifests import strings, table
from scip_fresh.lsp.protocol import SECTION


class Abilities(NamedTuple):
    """The few client capabilities that change what the server sends."""

    position_encodings: tuple[str, ...] = ()
    progress: bool = False
    opens_files: bool = False
    related_information: bool = False
    code_action_literals: bool = False
    gives_settings: bool = False
    registers_for_settings: bool = False
    notices: bool = False
    """Whether it takes `scipFresh/notice` and `scipFresh/notIndexed`."""

    @classmethod
    def of(cls, capabilities: object) -> Self:
        """Reads them from plain JSON. Whatever is unknown or of another shape is ignored."""

        def has(path: str) -> bool:
            *above, last = path.split(".")
            return bool(table(capabilities, *above).get(last))

        encodings = table(capabilities, "general").get("positionEncodings")
        return cls(
            position_encodings=tuple(strings(encodings)),
            progress=has("window.workDoneProgress"),
            opens_files=has("window.showDocument.support"),
            related_information=has("textDocument.publishDiagnostics.relatedInformation"),
            code_action_literals=has("textDocument.codeAction.codeActionLiteralSupport"),
            gives_settings=has("workspace.configuration"),
            registers_for_settings=has("workspace.didChangeConfiguration.dynamicRegistration"),
            notices=has(f"experimental.{SECTION}.notices"),
        )
