"""Translation, from a catalogue for each language: a folder of TOML files."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from string import Formatter

from dtree_core.data.notes import Note

LANGUAGES = {"en": "English", "zh": "中文"}
# Where a Chinese sentence and what fills it change script, a space goes between them.
_SCRIPT_CHANGE = re.compile(r"[一-鿿][A-Za-z0-9−]|[A-Za-z0-9%][一-鿿]")


@cache
def catalogue(lang: str) -> dict[str, str]:
    """Every sentence of a language, keyed `section.name`."""
    return {
        f"{section}.{name}": text
        for path in sorted((Path(__file__).parent / lang).glob("*.toml"))
        for section, entries in tomllib.loads(path.read_text("utf-8")).items()
        for name, text in entries.items()
    }


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


class Translator:
    """Call it with a key, as `tr("rows.all", n=14)`. It returns plain text, never markup."""

    def __init__(self, lang: str = "en") -> None:
        self.lang = lang
        self._catalogue = catalogue(lang)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Translator) and self.lang == other.lang

    def __hash__(self) -> int:
        return hash(self.lang)

    def __call__(self, key: str, /, **args: object) -> str:
        """Fill in a sentence. With `n` = 1, an entry `key_one` takes its place if there is one."""
        if str(args.get("n")) == "1" and f"{key}_one" in self._catalogue:
            key += "_one"
        values = {name: self._as_text(value) for name, value in args.items()}
        if self.lang != "zh":
            return self._catalogue[key].format_map(values)
        text = ""
        for literal, name, spec, _ in Formatter().parse(self._catalogue[key]):
            for piece in (literal, format(values[name], spec or "") if name else ""):
                if _SCRIPT_CHANGE.fullmatch(text[-1:] + piece[:1]):
                    text += " "
                text += piece
        return text

    def _as_text(self, value: object) -> object:
        if isinstance(value, Note):
            return self.note(value)
        return self.join(value) if isinstance(value, list | tuple) else value

    def join(self, items: Iterable[object]) -> str:
        return self._catalogue["list.separator"].join(map(str, items))

    def note(self, note: Note) -> str:
        return self(note.key, **note.args)
