"""Mends pygls, so that every request gets a reply and a newer editor is still understood."""

import json
from enum import Enum, EnumType
from typing import Any

from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcParseError,
    JsonRpcServerNotInitialized,
)
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, default_converter, lsp_method

from scip_fresh import __version__
from scip_fresh.lsp.abilities import Abilities

_TAKE_NO_PARAMS = (types.SHUTDOWN, types.EXIT)


class Connection(LanguageServer):
    """The server's end of the wire."""

    def __init__(self) -> None:
        self.abilities = Abilities()
        super().__init__(
            "scip-fresh",
            __version__,
            # Whole texts are sent, since pygls counts lines differently from the protocol.
            types.TextDocumentSyncKind.Full,
            protocol_cls=_Protocol,
            converter_factory=_lenient_converter,
        )

    def report_server_error(self, error: Exception, source: Any) -> None:
        """pygls has logged it. Its default would also show a pop-up."""
        if isinstance(error, json.JSONDecodeError | UnicodeDecodeError):
            assert isinstance(self.protocol, _Protocol)
            self.protocol.refuse(None, JsonRpcParseError())


class _Protocol(LanguageServerProtocol):
    _server: Connection

    def structure_message(self, data: dict[str, Any]) -> dict[str, Any]:
        """pygls would do this while parsing, where a failure loses the request's id."""
        return data

    def handle_message(self, message: Any) -> None:
        if not isinstance(message, dict):
            self.refuse(None, JsonRpcInvalidRequest("A message must be an object."))
        elif "result" in message or "error" in message:
            self._take_reply(message)
        else:
            try:
                super().handle_message(self._structured(message))
            except JsonRpcException as error:
                if "id" in message:
                    self.refuse(message["id"], error)

    def refuse(self, request: object, error: JsonRpcException) -> None:
        """Answers a request with an error."""
        body = {"code": error.code, "message": error.message}
        self._send_data({"jsonrpc": self.VERSION, "id": request, "error": body})

    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(  # type: ignore[override]
        self, params: types.ExecuteCommandParams
    ) -> None:
        """pygls runs a command apart from its request, where `$/cancelRequest` misses it."""
        if params.command not in self.fm.commands:
            raise JsonRpcInvalidParams(f"There is no command {params.command!r}.")
        await self.fm.commands[params.command](*params.arguments or ())

    def _structured(self, message: dict[str, Any]) -> Any:
        method, params = message.get("method"), message.get("params") or {}
        if not (isinstance(method, str) and isinstance(message.get("id", 0), int | str)):
            raise JsonRpcInvalidRequest("A request needs a method, and a number or text as its id.")
        self._check_order(method)
        if method not in {*self.fm.features, *self.fm.builtin_features, types.CANCEL_REQUEST}:
            raise JsonRpcMethodNotFound.of(method)
        if not isinstance(params, dict):
            raise JsonRpcInvalidParams("The params must be an object.")
        if method == types.INITIALIZE:
            # pygls would refuse the whole message over one capability that it cannot read.
            self._server.abilities = abilities = Abilities.of(params.get("capabilities"))
            general = {"positionEncodings": [*abilities.position_encodings, "utf-16"]}
            params = params | {"capabilities": {"general": general}}
        known = {"jsonrpc": self.VERSION, "method": method}
        known |= {"id": message["id"]} if "id" in message else {}
        wanted = None if method in _TAKE_NO_PARAMS else params
        try:
            return super().structure_message(known | {"params": wanted})
        except JsonRpcException as error:
            raise JsonRpcInvalidParams(f"The params of {method} are not valid.") from error

    def _check_order(self, method: str) -> None:
        if method == types.EXIT:
            return
        if self._shutdown:
            raise JsonRpcInvalidRequest("The server has been shut down.")
        if self._workspace is None and method != types.INITIALIZE:
            raise JsonRpcServerNotInitialized()
        if self._workspace is not None and method == types.INITIALIZE:
            raise JsonRpcInvalidRequest("The server has been initialized already.")

    def _take_reply(self, message: dict[str, Any]) -> None:
        """A reply that cannot be read counts as an error, so that nothing waits for ever."""
        unwanted = "result" if message.get("error") else "error"
        reply = {key: value for key, value in message.items() if key != unwanted}
        try:
            super().handle_message(super().structure_message({"jsonrpc": self.VERSION} | reply))
        except JsonRpcException as error:
            self._handle_response(message.get("id", ""), None, error.to_response_error())


def _lenient_converter() -> Any:
    """LSP lets enumerations grow, so a value that we do not know is passed on as it is."""
    converter = default_converter()  # type: ignore[no-untyped-call]
    for kind in vars(types).values():
        if isinstance(kind, EnumType):
            converter.register_structure_hook(kind, _member_or_value)
    return converter


def _member_or_value(value: object, kind: type[Enum]) -> object:
    return next((member for member in kind if member.value == value), value)
