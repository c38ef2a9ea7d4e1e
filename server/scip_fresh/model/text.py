"""Makes text that we show but did not write safe to show."""

import re
import unicodedata

_ESCAPES = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]"  # CSI
    r"|(?:\x1b[\]PX^_]|\x9d)[^\x07\x1b\x9c\n]*(?:\x07|\x1b\\|\x9c)"  # OSC and its kin
)
_BREAKS = re.compile(r"\r\n|[\t\n\r\x0b\x0c\x85\u2028\u2029]")
# These draw nothing, although Unicode does not class them as controls.
_INVISIBLE = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u3164\uffa0\U000e0100-\U000e01ef]")
_MARKDOWN = re.compile(r"[\\`*_\[\]()<>#|~&!$@:]|(?<=www)\.")
_CUT = "..."


def sanitise(text: str, limit: int = 500) -> str:
    """Returns one line of at most `limit` visible characters. Applying it again changes nothing."""
    if not (text.isascii() and text.isprintable()):
        text = _BREAKS.sub(" ", _ESCAPES.sub("", text))
        text = _INVISIBLE.sub("", "".join(map(_visible, text[: limit * 8])))
        text = unicodedata.normalize("NFKC", text)
    return text if len(text) <= limit else text[: limit - len(_CUT)] + _CUT


def markdown_text(text: str, limit: int = 500) -> str:
    """Returns sanitised text that Markdown renders literally, with no link or markup."""
    return _MARKDOWN.sub(r"\\\g<0>", sanitise(text, limit))


def split_lines(text: str) -> list[str]:
    """Splits where the protocol does. `str.splitlines` also splits on form feed and U+2028."""
    return re.split(r"\r\n|\r|\n", text)


def count(number: int, noun: str) -> str:
    """Returns "1 file" or "2 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(names: list[str], shown: int = 3) -> str:
    """Returns the first few names, sanitised, and how many more there are."""
    listed = ", ".join(sanitise(name, 200) for name in names[:shown])
    return f"{listed} and {len(names) - shown:,} more" if len(names) > shown else listed


def _visible(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cs":
        return "\ufffd"
    return "" if category in ("Cc", "Cf") else character
