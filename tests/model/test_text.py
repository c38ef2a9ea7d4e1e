"""The sanitiser."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from scip_fresh.model.text import markdown_text, sanitise

pieces = ["\x1b", "[", "]", "31m", "\x07", "\x9b", "\u202e", "\u200b", "e", "\u0301", "ﷺ", "\udcff"]
awkward = st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=30).map("".join)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[1;31mred\x1b[0m", "red"),
        ("\x1b]8;;http://x\x1b\\link\x1b]8;;\x07", "link"),
        ("bare\x1b", "bare"),
        ("a\u202eb\u2066c\u200bd\ufeff", "abcd"),
        ("ﬁe\u0301", "fié"),
        ("two\r\nlines", "two lines"),
        ("x" * 600, "x" * 497 + "..."),
    ],
)
def test_what_is_removed_does_not_reach_the_screen(text, shown):
    assert sanitise(text) == shown


@settings(max_examples=500)
@given(awkward, st.integers(5, 40))
def test_it_is_safe_short_and_idempotent(text, limit):
    shown = sanitise(text, limit)
    assert len(shown) <= limit
    assert not {unicodedata.category(character) for character in shown} & {"Cc", "Cf", "Cs"}
    assert sanitise(shown, limit) == shown


@given(st.lists(st.sampled_from([*"[]()<>*_`!&#;\\| a", "http://x", "www.x"])).map("".join))
def test_markdown_renders_it_literally(text):
    [inline] = MarkdownIt().parseInline(markdown_text(text))
    assert {token.type for token in inline.children} <= {"text", "text_special"}
    assert "".join(token.content for token in inline.children) == sanitise(text)
