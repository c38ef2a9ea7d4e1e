"""Immutable values that need no pydantic, which takes longer to load than a check takes to run."""

import json
from collections.abc import Mapping
from typing import Any, Self, TypeVar, dataclass_transform

import msgspec

T = TypeVar("T")


class _ByKeyword(msgspec.StructMeta):
    """msgspec does not hand `kw_only` down to the fields of a subclass."""

    def __new__(cls, *arguments: Any, **options: Any) -> "_ByKeyword":
        return super().__new__(cls, *arguments, **options, kw_only=True)


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Plain(msgspec.Struct, metaclass=_ByKeyword, frozen=True, forbid_unknown_fields=True):
    """The base of what scip-fresh stores. Its fields are checked only by `from_json`."""

    def model_copy(self, *, update: Mapping[str, object] | None = None) -> Self:
        """Returns a copy with other values for some fields, as a pydantic model does."""
        return msgspec.structs.replace(self, **(update or {}))


def fields_of(value: Any) -> dict[str, Any]:
    """Returns the fields of a plain value or of a pydantic model, by name."""
    return msgspec.structs.asdict(value) if isinstance(value, Plain) else dict(value)


def to_json(value: object, **options: Any) -> str:
    """Takes the options of `json.dumps`, which unlike msgspec can spell any file's name."""
    return json.dumps(msgspec.to_builtins(value, enc_hook=fields_of), **options)


def from_json(kind: type[T], parsed: object) -> T:
    """Returns parsed JSON as a value of this class. Raises ValueError if it is anything else."""
    return msgspec.convert(parsed, kind, dec_hook=lambda model, each: model.model_validate(each))
