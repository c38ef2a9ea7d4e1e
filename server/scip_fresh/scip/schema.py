"""The fields of scip.proto that are used here, as protobuf classes."""

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Field = descriptor_pb2.FieldDescriptorProto
# Strings are declared as bytes, because protobuf refuses a string that is not UTF-8.
# A "body" is what scip.proto calls an enclosing range.
_SCALARS = {"int": _Field.TYPE_INT32, "bytes": _Field.TYPE_BYTES}
_SCHEMA = {
    "SingleLine": {1: "int line", 2: "int start", 3: "int end"},
    "MultiLine": {1: "int start_line", 2: "int start", 3: "int end_line", 4: "int end"},
    "Occurrence": {
        1: "repeated int range",
        2: "bytes symbol",
        3: "int roles",
        7: "repeated int body",
        8: "SingleLine single_line_range",
        9: "MultiLine multi_line_range",
        10: "SingleLine single_line_body",
        11: "MultiLine multi_line_body",
    },
    "Symbol": {
        1: "bytes symbol",
        3: "repeated bytes documentation",
        4: "repeated bytes relationships",
        6: "bytes display_name",
        7: "bytes signature",
    },
    "Index": {2: "Document document"},
    "Document": {
        1: "bytes path",
        2: "repeated Occurrence occurrences",
        3: "repeated Symbol symbols",
        5: "bytes text",
        6: "int position_encoding",
    },
    # Read as a single message, all the occurrences merge. That shows in one step whether any has
    # a typed range, which would otherwise have to be asked of each.
    "TypedRanges": {2: "AnyTypedRange merged"},
    "AnyTypedRange": {number: f"SingleLine form_{number}" for number in (8, 9, 10, 11)},
}


def _message_classes(*names: str) -> list[Any]:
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
    return [message_factory.GetMessageClass(pool.FindMessageTypeByName(name)) for name in names]


INDEX, DOCUMENT, TYPED_RANGES = _message_classes("Index", "Document", "TypedRanges")
