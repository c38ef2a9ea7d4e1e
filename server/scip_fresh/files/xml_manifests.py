"""Parses the XML settings files of other tools. Whatever is missing or malformed reads as empty."""

from xml.etree import ElementTree


def parse_xml(content: bytes | None) -> ElementTree.Element:
    """Returns the top element. Find below it with `{*}name`, since a namespace is optional."""
    try:
        return ElementTree.fromstring(content or b"")
    except (ElementTree.ParseError, ValueError, LookupError):  # The last two are for encodings.
        return ElementTree.Element("")
