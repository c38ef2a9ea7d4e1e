"""Decodes one document, with a schema that declares only the fields that are used here."""

import re
from collections import Counter
from functools import cached_property
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

from scip_fresh.evidence.scip.wire import UnreadableIndexError

TYPESCRIPT, PYTHON, RUST = "scip-typescript", "scip-python", "rust-analyzer"

# Start line, start column, end line, end column.
Range = tuple[int, int, int, int]
# The range, the symbol, whether this defines it and, if so, the range of the whole definition.
# A plain tuple, because an audit builds millions.
Occurrence = tuple[Range, bytes, bool, Range | None]

_DEFINITION = 1
_TYPESCRIPT_LOCAL = re.compile(rb"```ts\n(?:var|\(parameter\)) ([\w$]+):")
_TYPED_FORMS = {
    field: (f"single_line_{field}", f"multi_line_{field}") for field in ("range", "enclosing_range")
}
_Field = descriptor_pb2.FieldDescriptorProto
# Strings are declared as bytes, because protobuf refuses a string that is not UTF-8.
_SCALARS = {"int": _Field.TYPE_INT32, "bytes": _Field.TYPE_BYTES}
_SCHEMA = {
    "SingleLine": {1: "int line", 2: "int start", 3: "int end"},
    "MultiLine": {1: "int start_line", 2: "int start", 3: "int end_line", 4: "int end"},
    "Occurrence": {
        1: "repeated int range",
        2: "bytes symbol",
        3: "int roles",
        7: "repeated int enclosing_range",
        8: "SingleLine single_line_range",
        9: "MultiLine multi_line_range",
        10: "SingleLine single_line_enclosing_range",
        11: "MultiLine multi_line_enclosing_range",
    },
    "Symbol": {1: "bytes symbol", 3: "repeated bytes documentation", 6: "bytes display_name"},
    "Document": {
        2: "repeated Occurrence occurrences",
        3: "repeated Symbol symbols",
        5: "bytes text",
        6: "int position_encoding",
    },
}


class Document:
    """One copy of a document. Its parts become Python objects only when asked for."""

    def __init__(self, tool: str, encoded: bytes) -> None:
        try:
            self._message = _DOCUMENT.FromString(encoded)
        except DecodeError as error:
            raise UnreadableIndexError("it has a damaged document") from error
        self.tool = tool
        self.size = len(encoded)
        self.text: bytes = self._message.text
        self.position_encoding: int = self._message.position_encoding

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        """The occurrences, without those whose range is malformed: they claim nothing."""
        found: list[Occurrence] = []
        for each in self._message.occurrences:
            if span := _range(each, "range"):
                is_definition = bool(each.roles & _DEFINITION)
                enclosing = _range(each, "enclosing_range") if is_definition else None
                found.append((span, each.symbol, is_definition, enclosing))
        return found

    def defined_symbols(self) -> list[bytes]:
        """Returns the symbols that have a definition here, far faster than `occurrences`."""
        return [each.symbol for each in self._message.occurrences if each.roles & _DEFINITION]

    def defined_once(self, symbol: bytes) -> bool:
        """Says whether the symbol has one definition here, and so one description."""
        return self._definition_counts[symbol] == 1

    def documentation(self, symbol: bytes) -> list[bytes]:
        """Returns the Markdown that the indexer recorded for a symbol."""
        description = self._descriptions.get(symbol)
        return description.documentation[:] if description else []

    def local_name(self, symbol: bytes) -> str:
        """Returns the name of a local symbol, or "" if the indexer did not record it."""
        description = self._descriptions.get(symbol)
        name: bytes = description.display_name if description else b""
        if self.tool == TYPESCRIPT:
            signature = _TYPESCRIPT_LOCAL.match(b"".join(self.documentation(symbol)[:1]))
            name = signature[1] if signature else name
        return name.decode("utf-8", "replace")

    @cached_property
    def _descriptions(self) -> dict[bytes, Any]:
        return {each.symbol: each for each in self._message.symbols}

    @cached_property
    def _definition_counts(self) -> Counter[bytes]:
        return Counter(self.defined_symbols())


def _range(occurrence: Any, field: str) -> Range | None:
    single, multi = _TYPED_FORMS[field]
    if occurrence.HasField(single):
        typed = getattr(occurrence, single)
        line, start, end_line, end = typed.line, typed.start, typed.line, typed.end
    elif occurrence.HasField(multi):
        typed = getattr(occurrence, multi)
        line, start, end_line, end = typed.start_line, typed.start, typed.end_line, typed.end
    else:
        packed = getattr(occurrence, field)[:]
        if len(packed) == 3:
            line, start, end = packed
            end_line = line
        elif len(packed) == 4:
            line, start, end_line, end = packed
        else:
            return None
    if line < 0 or start < 0 or end < 0 or end_line < line or (line == end_line and end < start):
        return None
    return line, start, end_line, end


def _document_class() -> Any:
    file = descriptor_pb2.FileDescriptorProto(name="scip.proto", syntax="proto3")
    for message_name, fields in _SCHEMA.items():
        message = file.message_type.add(name=message_name)
        for number, declaration in fields.items():
            *repeated, kind, name = declaration.split()
            message.field.add(
                name=name,
                number=number,
                label=_Field.LABEL_REPEATED if repeated else _Field.LABEL_OPTIONAL,
                type=_SCALARS.get(kind, _Field.TYPE_MESSAGE),
                type_name=None if kind in _SCALARS else f".{kind}",
            )
    # A pool of its own keeps this schema apart from any scip.proto that the host program loads.
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Document"))


_DOCUMENT = _document_class()
