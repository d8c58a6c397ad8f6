"""Bytes to text. Whatever is not a text table is refused by name."""

import mimetypes
import re

import chardet

from dtree_core.data.limits import MAX_BYTES
from dtree_core.data.notes import Refusal

ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("gb18030", "big5", "cp932", "cp949", "cp874"),
    *(f"cp{page}" for page in range(1250, 1259)),
)
GLANCE = 50_000  # how much of a file tells its format
TEXT_FORMATS = {
    "HTML": r"<(?:!doctype html|html|table|meta)\b",
    "XML": r"<(?:\?xml|svg)\b",
    "JSON": r'\[\s*[\[{]|\{\s*"',
    "RTF": r"\{\\rtf",
}


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, with every line ending in a bare line feed, and its encoding."""
    if encoding is None:
        enough = GLANCE if data.isascii() else MAX_BYTES
        found = chardet.detect(data, max_bytes=enough, include_encodings=("ascii", *ENCODINGS))
        encoding = found["encoding"]
        if encoding is None:
            raise _not_text(found["mime_type"] or "")
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise Refusal("refusal.encoding", encoding=encoding) from None
    if "\r" in text:
        text = re.sub(r"\r(?:\r?\n)?", "\n", text)
    for name, start in TEXT_FORMATS.items():
        if re.match(start, text[:GLANCE].lstrip(), re.IGNORECASE):
            raise Refusal("refusal.other_format", format=name)
    return text, encoding


def _not_text(mime: str) -> Refusal:
    if mime in ("", "application/octet-stream"):
        return Refusal("refusal.binary")
    name = mimetypes.guess_extension(mime) or re.split("[/.-]", mime)[-1]
    return Refusal("refusal.other_format", format=name.lstrip(".").upper())
