"""Takes the settings that the editor sends, and asks for those that it does not."""

from collections.abc import Callable
from contextlib import suppress

from lsprotocol import types
from pydantic import ValidationError
from pygls.exceptions import JsonRpcException

from scip_fresh.lsp.connection import Connection
from scip_fresh.lsp.messages import Messages
from scip_fresh.lsp.protocol import SECTION, Notice, Settings
from scip_fresh.model.text import sanitise


class SettingsSource:
    """Holds the current settings, and calls `on_change` whenever some arrive."""

    def __init__(
        self, connection: Connection, messages: Messages, on_change: Callable[[], None]
    ) -> None:
        self.current = Settings()
        self._connection = connection
        self._messages = messages
        self._on_change = on_change
        self._initial: dict[str, object] = {}
        self._pushes = 0
        """Counted, so that an answer never undoes settings that were sent after the question."""

    def initialize(self, options: object) -> None:
        """Takes the `initializationOptions`."""
        self._initial = _our_section(options) or {}
        self._apply(self._initial)

    async def subscribe(self) -> None:
        """Asks to be told of changes, which some editors do only on request."""
        if self._connection.abilities.registers_for_settings:
            method = types.WORKSPACE_DID_CHANGE_CONFIGURATION
            params = types.RegistrationParams([types.Registration(SECTION, method)])
            with suppress(JsonRpcException):
                await self._connection.client_register_capability_async(params)

    def take(self, settings: object) -> bool:
        """Applies the settings of `didChangeConfiguration`. Says whether ours were among them."""
        section = _our_section(settings)
        if section is not None:
            self._pushes += 1
            self._apply(section)
        return section is not None

    async def pull(self) -> None:
        """Asks the editor for our section. What that leaves out is as it was at the start."""
        if not self._connection.abilities.gives_settings:
            return
        pushes = self._pushes
        params = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
        with suppress(JsonRpcException):
            match await self._connection.workspace_configuration_async(params):
                case [dict(section)] if section and pushes == self._pushes:
                    self._apply(self._initial | {"trusted": self.current.trusted} | section)

    def _apply(self, section: dict[str, object]) -> None:
        # Restricted mode ends only when the editor says so, whatever else is wrong or left out.
        trusted = section.get("trusted", self.current.trusted) is True
        try:
            self.current = Settings.model_validate(section)
        except ValidationError as error:
            message = f"The setting {first_problem(error)}."
            self._messages.tell(Notice(severity="warning", message=message))
        self.current = self.current.model_copy(update={"trusted": trusted})
        self._on_change()


def first_problem(error: ValidationError) -> str:
    """Words what is wrong with a setting or an argument, to follow that noun."""
    problem = error.errors()[0]
    if not problem["loc"]:
        return "must be an object"
    return sanitise(f"{'.'.join(map(str, problem['loc']))} is not valid: {problem['msg']}")


def _our_section(settings: object) -> dict[str, object] | None:
    """Returns our settings, bare or in their section. An editor also sends other servers'."""
    if not isinstance(settings, dict):
        return None
    is_bare = any(field.alias in settings for field in Settings.model_fields.values())
    section = settings.get(SECTION, settings if is_bare else None)
    return section if isinstance(section, dict) else None
