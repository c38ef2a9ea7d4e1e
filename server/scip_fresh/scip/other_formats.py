"""Names the kinds of file that are commonly found where an index was expected."""

import re

HEAD_BYTES = 512

_FORMATS = {
    rb"\x1f\x8b": "a gzip file; unpack it with gunzip",
    rb"\x28\xb5\x2f\xfd": "a zstd file; unpack it with unzstd",
    rb"\xfd7zXZ\0": "an xz file; unpack it with unxz",
    rb"BZh\d": "a bzip2 file; unpack it with bunzip2",
    rb"PK\x03\x04": "a zip archive; unpack the index from it",
    rb"(?s:.{257})ustar": "a tar archive; unpack the index from it",
    rb"version https://git-lfs": "a Git LFS pointer; fetch the index with git lfs pull",
    rb"SQLite format 3\0": "an SQLite database",
    rb'\s*[\[{]\s*["{]': "JSON, as an LSIF dump is",
    rb"(?i:\s*<(?:!doctype|html|\?xml))": "a web page, as a failed download leaves behind",
}


def other_format(head: bytes) -> str | None:
    """Says what a file that starts with these bytes is, and how to get an index out of it."""
    return next((kind for start, kind in _FORMATS.items() if re.match(start, head)), None)
