"""Decodes one document, with a schema that declares only the fields that are used here."""

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

from scip_fresh.evidence.scip.wire import UnreadableIndexError

# Start line, start column, end line, end column.
Range = tuple[int, int, int, int]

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
    """One copy of a document."""

    def __init__(self, tool: str, encoded: bytes) -> None:
        self.message = parse(encoded)


def parse(encoded: bytes) -> Any:
    """Returns the protobuf message of a document."""
    try:
        return _DOCUMENT.FromString(encoded)
    except DecodeError as error:
        raise UnreadableIndexError("it has a damaged document") from error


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
