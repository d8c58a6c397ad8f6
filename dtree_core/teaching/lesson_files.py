"""Lesson files: those that come with the app, and a teacher's own."""

import os
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from dtree_core.data.notes import Refusal
from dtree_core.data.reading.reader import SAMPLES

OWN_FOLDER = "DTREE_LESSONS"  # the environment variable that names a teacher's folder
PARTS = ("title", "text", "question", "answer")


@dataclass(frozen=True, eq=False)
class Lesson:
    path: Path
    link: str
    steps: dict[str, str]  # by name: what each changes in the link
    claims: list[str]
    wordings: dict[str, dict[str, str]]  # by language, then by part

    def wording(self, lang: str) -> dict[str, str]:
        """Its text in the language asked for, or else in the first that it has."""
        return self.wordings.get(lang) or next(iter(self.wordings.values()))


def lesson_files() -> dict[str, Path]:
    """Every lesson by name, a teacher's first. `03-gaps.toml` is called `gaps`."""
    files: dict[str, Path] = {}
    for folder in filter(None, [os.environ.get(OWN_FOLDER), SAMPLES / "lessons"]):
        for path in sorted(Path(folder).glob("*.toml")):
            number, _, name = path.stem.partition("-")
            files.setdefault(name if number.isdecimal() and name else path.stem, path)
    return files


def read_lesson(path: Path) -> Lesson:
    """A lesson. It is the same object for as long as its file is unchanged."""
    try:
        return _parse(path, path.read_text("utf-8-sig"))
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise Refusal("lesson.unreadable", cause=getattr(error, "strerror", error)) from None


@lru_cache(maxsize=128)
def _parse(path: Path, text: str) -> Lesson:
    entries: dict[str, Any] = tomllib.loads(text)
    link, claims = entries.pop("link", None), entries.pop("claims", [])
    steps = entries.pop("steps", {})
    sound = {
        "link": isinstance(link, str),
        "claims": isinstance(claims, list) and all(isinstance(claim, str) for claim in claims),
        "steps": isinstance(steps, dict) and all(type(s) in (int, str) for s in steps.values()),
    }
    for key in sound:
        if not sound[key]:
            raise Refusal(f"lesson.bad_{key}")
    for lang, wording in (entries or {"en": None}).items():
        if not isinstance(wording, dict) or {*wording} != {*PARTS}:
            raise Refusal("lesson.bad_wording", key=lang, parts=PARTS)
        if not all(isinstance(part, str) and part.strip() for part in wording.values()):
            raise Refusal("lesson.bad_wording", key=lang, parts=PARTS)
    changes = {name: s if "=" in str(s) else f"step={s}" for name, s in steps.items()}
    return Lesson(path, link, changes, claims, entries)
