"""Lesson files: those that come with the app, and a teacher's own."""

import os
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from dtree_core.data.notes import Refusal
from dtree_core.data.reading.reader import SAMPLES
from dtree_core.trees.options import DECLARED

OWN_FOLDER = "DTREE_LESSONS"  # the environment variable that names a teacher's folder
PARTS = ("title", "text", "question", "answer")


@dataclass(frozen=True, eq=False)
class Lesson:
    path: Path
    link: str
    steps: dict[str, str]  # by name: what each changes in the link
    claims: list[str]
    wordings: dict[str, dict[str, str]]  # by language, then by part
    number: str  # the fact that answers the question, if that asks for a number
    choices: dict[str, str]  # by name: the claim that makes each the right one
    choice_wordings: dict[str, dict[str, dict[str, str]]]  # by language, choice and part
    adjustable: list[str]  # the options that may change while the lesson stays open
    plain: bool  # it has a view with no formulas, in place of the player

    def wording(self, lang: str) -> dict[str, str]:
        """Its text in the language asked for, or else in the first that it has."""
        return self.wordings.get(lang) or next(iter(self.wordings.values()))

    def choice_wording(self, lang: str) -> dict[str, dict[str, str]]:
        return self.choice_wordings.get(lang) or next(iter(self.choice_wordings.values()))


def _files_in(folder: Path) -> dict[str, Path]:
    """By name: `03-gaps.toml` is called `gaps`."""
    files: dict[str, Path] = {}
    for path in sorted(folder.glob("*.toml")):
        number, _, name = path.stem.partition("-")
        files.setdefault(name if number.isdecimal() and name else path.stem, path)
    return files


@cache
def course() -> tuple[str, ...]:
    """The names of the supplied lessons, in order."""
    return tuple(_files_in(SAMPLES / "lessons"))


def lesson_files() -> dict[str, Path]:
    """Every lesson by name: a teacher's, and then the course, of which they may replace some."""
    folder = os.environ.get(OWN_FOLDER)
    own = _files_in(Path(folder)) if folder else {}
    added = {name: path for name, path in own.items() if name not in course()}
    return added | _files_in(SAMPLES / "lessons") | own


def read_lesson(path: Path) -> Lesson:
    """A lesson. It is the same object for as long as its file is unchanged."""
    try:
        return _parse(path, path.read_text("utf-8-sig"))
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise Refusal("lesson.unreadable", cause=getattr(error, "strerror", error)) from None


def _has_texts(table: object, needed: set[str]) -> bool:
    """Whether a table has these texts, perhaps a hint, and nothing else."""
    if not isinstance(table, dict) or {*table} - {"hint"} != needed:
        return False
    return all(isinstance(text, str) and text.strip() for text in table.values())


def _is_list_of_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


@lru_cache(maxsize=128)
def _parse(path: Path, text: str) -> Lesson:
    entries: dict[str, Any] = tomllib.loads(text)
    link, claims = entries.pop("link", None), entries.pop("claims", [])
    steps, adjustable = entries.pop("steps", {}), entries.pop("adjustable", [])
    number, choices = entries.pop("number", ""), entries.pop("choices", {})
    plain = entries.pop("plain", False)
    sound = {
        "link": isinstance(link, str),
        "claims": _is_list_of_texts(claims),
        "steps": isinstance(steps, dict) and all(type(s) in (int, str) for s in steps.values()),
        "adjustable": _is_list_of_texts(adjustable) and {*adjustable} <= {*DECLARED},
        "number": isinstance(number, str) and not (number and choices),
        "choices": isinstance(choices, dict) and _is_list_of_texts([*choices.values()]),
        "switch": isinstance(plain, bool),
    }
    for key in sound:
        if not sound[key]:
            raise Refusal(f"lesson.bad_{key}")
    labels = {}
    for lang, wording in (entries or {"en": None}).items():
        own = labels[lang] = wording.pop("choices", {}) if isinstance(wording, dict) else {}
        if not _has_texts(wording, {*PARTS}):
            raise Refusal("lesson.bad_wording", key=lang, parts=PARTS)
        is_complete = isinstance(own, dict) and {*own} == {*choices}
        if not is_complete or not all(_has_texts(each, {"label"}) for each in own.values()):
            raise Refusal("lesson.bad_choices")
    changes = {name: s if "=" in str(s) else f"step={s}" for name, s in steps.items()}
    return Lesson(path, link, changes, claims, entries, number, choices, labels, adjustable, plain)
