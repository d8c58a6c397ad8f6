"""What the Homework dialog holds. It names students, so it is never stored: a reload empties it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import streamlit as st

from dtree_core.data.notes import Note, Refusal
from dtree_core.homework.answer_files import HandedIn, unpacked
from dtree_core.homework.class_set import FORMAT, ClassSet, load_set, stored_format
from dtree_core.homework.roster import Roster, read_roster

MAX_MEGABYTES = 20  # of the answer files that are held


def _size(file: HandedIn) -> int:
    return len(file.name) + len(file.content or b"")


class MadeSet(NamedTuple):
    inputs: object  # that it was made from
    set: ClassSet
    notes: list[Note]


@dataclass
class HomeworkState:
    task: str = "make"
    roster_name: str = ""
    roster: Roster | None = None
    made: MadeSet | None = None
    to_mark: ClassSet | None = None
    handed_in: tuple[HandedIn, ...] = ()
    refusals: list[Note] = field(default_factory=list)  # to show once

    def open_roster(self, lang: str, name: str, content: bytes) -> None:
        try:
            self.roster_name, self.roster = name, read_roster(content, lang)
        except Refusal as refusal:
            self.refusals.append(refusal.note)

    def add_file(self, name: str, content: bytes) -> None:
        """A class set takes the place of the one to mark. Anything else was handed in."""
        files = dict.fromkeys(self.handed_in)
        size = sum(map(_size, files))
        try:
            for file in unpacked(name, content):
                stored = stored_format(file.content or b"")
                if file.content and stored and stored.format == FORMAT:
                    self.to_mark = load_set(file.content)
                elif file not in files:
                    files[file] = None
                    size += _size(file)
                if size > MAX_MEGABYTES * 2**20:
                    raise Refusal("homework.too_many_files", most=MAX_MEGABYTES)
            self.handed_in = tuple(files)
        except Refusal as refusal:
            self.refusals.append(refusal.note)

    def clear_files(self) -> None:
        self.to_mark, self.handed_in = None, ()


def homework_state() -> HomeworkState:
    state: HomeworkState = st.session_state.setdefault("homework", HomeworkState())
    return state
