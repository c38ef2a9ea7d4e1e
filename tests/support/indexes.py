"""Writes SCIP indexes for tests and benchmarks. The pieces concatenate into an index."""

from collections.abc import Iterable, Sequence

# A range, a symbol, whether this is its definition and, optionally, an enclosing range.
Occurrence = tuple[Sequence[int], str, bool] | tuple[Sequence[int], str, bool, Sequence[int]]


def encode_metadata(tool: str = "stand-in", version: str = "1.0") -> bytes:
    """Returns the field that starts an index."""
    tool_info = encode_field(1, tool) + encode_field(2, version)
    return encode_field(1, encode_field(2, tool_info) + encode_field(3, "file:///build"))


def encode_document(
    path: str,
    occurrences: Iterable[Occurrence] = (),
    text: str = "",
    position_encoding: int = 0,
    typed: bool = False,
) -> bytes:
    """Returns one document. `typed` writes the newer, typed form of its ranges."""
    fields = [encode_field(1, path)]
    fields += [encode_field(2, _occurrence(occurrence, typed)) for occurrence in occurrences]
    if text:
        fields.append(encode_field(5, text))
    if position_encoding:
        fields.append(encode_field(6, position_encoding))
    return encode_field(2, b"".join(fields))


def encode_field(number: int, value: int | str | bytes) -> bytes:
    """Returns any protobuf field: a varint for an integer, else length-prefixed."""
    if isinstance(value, int):
        return encode_varint(number << 3) + encode_varint(value)
    data = value.encode("utf-8", "surrogateescape") if isinstance(value, str) else value
    return encode_varint(number << 3 | 2) + encode_varint(len(data)) + data


def encode_varint(value: int) -> bytes:
    """Returns a varint; a negative number takes ten bytes, as in protobuf."""
    value &= (1 << 64) - 1
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def _occurrence(occurrence: Occurrence, typed: bool) -> bytes:
    span, symbol, is_definition, *enclosing = occurrence
    encoded = _range(span, 1, 8, typed) + encode_field(2, symbol)
    if is_definition:
        encoded += encode_field(3, 1)
    return encoded + b"".join(_range(outer, 7, 10, typed) for outer in enclosing)


def _range(span: Sequence[int], packed_field: int, typed_field: int, typed: bool) -> bytes:
    if not typed:
        return encode_field(packed_field, b"".join(map(encode_varint, span)))
    parts = b"".join(encode_field(number, part) for number, part in enumerate(span, 1) if part)
    return encode_field(typed_field + (len(span) == 4), parts)
