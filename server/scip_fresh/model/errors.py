"""Failures that a person can act on. Each message names the cause and the next step."""

from scip_fresh.model.steps import Step


class UserError(Exception):
    """Shown as its message alone, never with a traceback."""

    exit_code = 3

    def __init__(self, message: str, *steps: Step) -> None:
        """`steps` are the next steps that each front words for itself."""
        super().__init__(message)
        self.steps = steps


class UsageError(UserError):
    """The arguments or the configuration are wrong."""

    exit_code = 2


class PluginError(UserError):
    """A check plugin could not be loaded."""

    exit_code = 4


class StampRefusedError(UserError):
    """The index is provably not what the user says it is."""

    exit_code = 1


class BuildError(UserError):
    """An index could not be built. The old one is still in place."""


class CancelledError(BuildError):
    """The user stopped a re-index."""


class NotApprovedError(BuildError):
    """A re-index would run something that the user has not approved."""
