"""The base of the verdicts and the report, and the rules that their fields can carry.

They are pydantic models wherever other code can see them: in the library, in the server and beside
plugins. A command that only prints them has them be `Plain`, and never loads pydantic.
"""

from typing import TYPE_CHECKING

from scip_fresh.model import is_seen_by_other_code

__all__ = ["AfterValidator", "AwareDatetime", "Field", "Frozen"]

if TYPE_CHECKING or is_seen_by_other_code:
    from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

    class Frozen(BaseModel):
        """The base of every model: immutable, with unknown fields refused."""

        model_config = ConfigDict(
            frozen=True,
            extra="forbid",
            defer_build=True,
            json_schema_serialization_defaults_required=True,
        )
else:
    from datetime import datetime as AwareDatetime

    from scip_fresh.model.plain import Plain as Frozen

    def _no_rule(*arguments: object, **options: object) -> None:
        """The built-in checks keep to the rules, as their tests with pydantic show."""

    AfterValidator = Field = _no_rule
