"""Says things to the user through the editor, within what the editor can do."""

import re

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from scip_fresh.lsp.connection import Connection
from scip_fresh.lsp.protocol import NOTICE, Notice

_TYPES = {
    "error": types.MessageType.Error,
    "warning": types.MessageType.Warning,
    "information": types.MessageType.Info,
}


class Messages:
    """Pop-ups, questions and the log."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @property
    def has_buttons(self) -> bool:
        """Returns whether the editor shows a notice's steps."""
        return self._connection.abilities.notices

    def tell(self, notice: Notice) -> None:
        """Shows a notice, as a plain message where the editor has no buttons for its steps."""
        connection, text = self._connection, without_links(without_backticks(notice.message))
        if self.has_buttons:
            connection.protocol.notify(NOTICE, notice.model_dump(mode="json") | {"message": text})
            return
        connection.window_show_message(types.ShowMessageParams(_TYPES[notice.severity], text))
        if notice.file and "open_note" in notice.steps and connection.abilities.opens_files:
            connection.window_show_document(types.ShowDocumentParams(notice.file, take_focus=True))

    def log(self, text: str, kind: types.MessageType = types.MessageType.Info) -> None:
        """Writes to the editor's log."""
        self._connection.window_log_message(types.LogMessageParams(kind, text))

    async def ask(self, text: str, action: str) -> bool | None:
        """Returns whether the user chose `action`, or None if the editor cannot ask."""
        actions = [types.MessageActionItem(action), types.MessageActionItem("Cancel")]
        kind = types.MessageType.Warning
        question = types.ShowMessageRequestParams(kind, without_links(text), actions)
        try:
            answer = await self._connection.window_show_message_request_async(question)
        except JsonRpcException:
            return None
        return answer is not None and answer.title == action


def without_backticks(text: str) -> str:
    """Puts code in quotation marks, since a message or a diagnostic is not Markdown."""
    return re.sub(r"`([^`\n]+)`", r'"\1"', text)


def without_links(text: str) -> str:
    """VS Code turns `[text](address)` in a message into a link, which may run a command."""
    return text.replace("](", "] (")
