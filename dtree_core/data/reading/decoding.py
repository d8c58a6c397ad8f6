"""Decodes bytes as text. A file in another format is refused, with that format's name."""

import codecs
import mimetypes
import re

from dtree_core.data.limits import MAX_BYTES, MAX_LINE_BYTES, MAX_LINE_MEGABYTES, check_size
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.reading.text_limits import first_long_line
from dtree_core.data.table import excerpt

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
EAST_ASIAN = ("gb18030", "big5", "cp932", "cp949")
ENCODINGS = (*UNICODE, *EAST_ASIAN, "cp874", *(f"cp{page}" for page in range(1250, 1259)))
# For a user's language: the encodings to tell apart, and the one to take if the bytes do not say.
LIKELY = {"zh": ((*UNICODE, *EAST_ASIAN), "gb18030")}
SNIFFED = 50_000  # how much of a file tells its format
BEFORE, PREVIEWED = 20, 2000  # a preview's length before the first non-ASCII byte, and in all
TEXT_FORMATS = {
    "HTML": r"<(?:!doctype html|html|table|meta)\b",
    "XML": r"<(?:\?xml|svg)\b",
    "JSON": r'\[\s*[\[{]|\{\s*"',
    "RTF": r"\{\\rtf",
}


def decode(data: bytes, encoding: str | None, lang: str = "en") -> tuple[str, str]:
    """The text, with every line ending in a bare line feed, and its encoding."""
    if line := first_long_line(data):
        head = data[:SNIFFED]  # JSON or a picture may be one long line, and is better called that
        _check_format(head.decode(_detect(head, lang), "replace").removeprefix("\ufeff"))
        raise Refusal("refusal.long_line", line=line, limit=MAX_LINE_MEGABYTES)
    if encoding is None:
        encoding = _detect(data, lang)
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise Refusal("refusal.encoding", encoding=encoding_name(encoding)) from None
    if "\r" in text:
        if len(text) > MAX_LINE_BYTES:  # refuse before millions of endings are replaced
            check_size(lines=text.count("\n") or text.count("\r"))
        for ending in ("\r\r\n", "\r\n", "\r"):
            text = text.replace(ending, "\n")
    _check_format(text)
    return text, codecs.lookup(encoding).name


def _detect(data: bytes, lang: str) -> str:
    import chardet  # slow to import, and no sample needs it

    likely, usual = LIKELY.get(lang, (ENCODINGS, "cp1252"))
    found = chardet.detect(
        data,
        max_bytes=SNIFFED if data.isascii() else MAX_BYTES,
        include_encodings=("ascii", *likely),
        no_match_encoding=usual,
    )
    if found["encoding"] is None:
        raise _not_text(found["mime_type"] or "")
    return found["encoding"]


def _check_format(text: str) -> None:
    for name, start in TEXT_FORMATS.items():
        if re.match(start, text[:SNIFFED].lstrip(), re.IGNORECASE):
            raise Refusal("refusal.other_format", format=name)


def encoding_name(encoding: str) -> Note | str:
    """The name to show: a usual encoding is called by its language."""
    return Note(f"encoding.{encoding.lower()}") if encoding.lower() in ENCODINGS else encoding


def previews(data: bytes) -> dict[str, str]:
    """For each usual encoding, some words of the file as it reads them. Legible ones are first."""
    start = None if data.isascii() else re.search(rb"[\x80-\xff]", data)
    if not start:
        return dict.fromkeys(ENCODINGS, "")
    sample = data[max(start.start() - BEFORE, 0) // 2 * 2 :][:PREVIEWED]  # even, for UTF-16
    words = {encoding: foreign_words(sample.decode(encoding, "replace")) for encoding in ENCODINGS}

    def is_illegible(encoding: str) -> bool:
        return "\ufffd" in words[encoding] or ("utf-16" in encoding and b"\0" not in sample)

    return {encoding: words[encoding] for encoding in sorted(words, key=is_illegible)}


def foreign_words(text: str) -> str:
    """The first few words that are not plain ASCII, which show whether an encoding is right."""
    start = re.search(r"[^\x00-\x7f]", text)
    near = text[max(start.start() - BEFORE, 0) :][:PREVIEWED] if start else ""
    words = [word for word in re.split(r'[\s,;|"]+', near) if not word.isascii()]
    return excerpt(" ".join(dict.fromkeys(words)), 16)


def _not_text(mime: str) -> Refusal:
    if mime in ("", "application/octet-stream"):
        return Refusal("refusal.binary")
    name = mimetypes.guess_extension(mime) or re.split("[/.-]", mime)[-1]
    return Refusal("refusal.other_format", format=name.lstrip(".").upper())
