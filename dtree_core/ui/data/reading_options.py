"""Changing the reader's guesses about a file, also about one that it has refused."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from secrets import token_hex
from typing import Any

import streamlit as st

from dtree_core.data.notes import Refusal
from dtree_core.data.reading.decoding import ENCODINGS, previews
from dtree_core.data.reading.delimited import SEPARATORS
from dtree_core.data.reading.reader import Layout
from dtree_core.data.reading.workbook import is_workbook, sheet_names
from dtree_core.data.table import MISSING_MARKERS, Table, excerpt
from dtree_core.ui.data.target import another_target
from dtree_core.ui.session import Session
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.source import Source
from dtree_core.ui.state.workspace import WorkspaceTable
from dtree_core.ui.widgets import bound, literal

_SIGNS = dict(
    zip(SEPARATORS, ("comma", "semicolon", "tab", "bar", "wide_comma", "space"), strict=True)
) | {".": "point"}


Change = Callable[[Source], Source]
_previews = cached(keep=2)(lambda file: previews(file.content))


class _Guesses:
    """`table` is what the kept table's source gave, if it could be read at all."""

    def __init__(
        self, session: Session, kept: WorkspaceTable, table: Table | None, label: str
    ) -> None:
        self.session, self.tr, self.kept, self.table = session, session.tr, kept, table
        self.source, self.name = kept.source, f"{label}-{kept.id}"

    def offer(self, change: Change) -> None:
        session, source = self.session, self.source
        if self.kept.id != session.workspace.current:
            table = replace(self.kept, source=change(source))
            if session.workspace.find(table.id):
                session.workspace = session.workspace.with_table(table)
            session.open(table, guess_its_target=table.source.target is None)
        elif source == session.source:
            session.reread(change)
        else:  # a reading that was refused
            session.reread(lambda _: change(source))

    def _layout(self, name: str, value: object) -> None:
        """What was said about the columns holds only if there are still as many."""
        lang, table = self.session.lang, self.table

        def change(source: Source) -> Source:
            fields: dict[str, Any] = {name: value}
            source = replace(source, layout=replace(source.layout, **fields))
            with suppress(Refusal):
                if table and len(source.original(lang).names) == len(table.names):
                    return source
            return replace(
                source.bare, layout=source.layout, spelling=source.spelling, edits=source.edits
            )

        self.offer(change)

    def _sheet(self, _: str, sheet: object) -> None:
        """Each sheet is a table of its own, with its own corrections and edits."""
        session, kept = self.session, self.kept
        if not (sheet and self.table and session.workspace.find(kept.id)):
            self._layout("sheet", sheet)
            return
        here = replace(kept.source, layout=replace(kept.source.layout, sheet=self.table.sheet))
        session.workspace = session.workspace.with_table(
            replace(session.workspace.table, source=here)
        )
        sheets = (t for t in session.workspace.tables if t.source.file == here.file)
        if found := next((t for t in sheets if t.source.layout.sheet == sheet), None):
            session.open(found)
        else:
            name = f"{kept.name.removesuffix(f' · {self.table.sheet}')} · {sheet}"
            source = Source(file=here.file, layout=Layout(sheet=str(sheet)))
            session.open(
                replace(WorkspaceTable.of_file(name, source), id=token_hex(4)),
                guess_its_target=True,
            )

    def _spelling(self, name: str, value: object) -> None:
        fields: dict[str, Any] = {name: value}
        self.offer(lambda source: replace(source, spelling=replace(source.spelling, **fields)))

    def _pick(
        self,
        name: str,
        values: Sequence[str],
        value: str | None,
        change: Callable[[str, object], None],
        title: Callable[[str], str] = str,
    ) -> None:
        guess = getattr(self.table, name, None) if value is None else None
        own = self.tr("guess.guessed", value=title(guess)) if guess else self.tr("guess.automatic")
        st.selectbox(
            self.tr(f"guess.{name}"),
            ["", *values],
            format_func=lambda x: title(x) if x else own,
            filter_mode=None,
            **bound(f"{name}-{self.name}-{guess}", value or "", lambda x: change(name, x or None)),
        )

    def _sign(self, sign: str) -> str:
        return self.tr(f"sign.{_SIGNS[sign]}") if sign in _SIGNS else sign

    def _encoding(self, previews: dict[str, str], encoding: str) -> str:
        """Its language, and some words of the file as it would read them."""
        name = self.tr(f"encoding.{encoding}") if encoding in ENCODINGS else encoding
        return " · ".join(filter(None, [name, previews.get(encoding)]))

    def layout(self, file: Blob) -> None:
        layout, content = self.source.layout, file.content
        if is_workbook(content):
            with suppress(Refusal):
                self._pick(
                    "sheet",
                    self.table.sheets if self.table else sheet_names(content),
                    layout.sheet,
                    self._sheet,
                )
        else:
            tr = _previews(file)
            title = partial(self._encoding, tr)
            self._pick("encoding", list(tr), layout.encoding, self._layout, title)
            if self.table and not self.table.separator:
                return  # ARFF declares the rest
            self._pick("separator", SEPARATORS, layout.separator, self._layout, self._sign)
        st.number_input(
            self.tr("guess.header"),
            min_value=0,
            value=None,
            placeholder=self.tr("guess.automatic"),
            **bound(f"header-{self.name}", layout.header, partial(self._layout, "header")),
        )

    def spelling(self) -> None:
        spelling, tr = self.source.spelling, self.tr
        self._pick("decimal", ".,", spelling.decimal, self._spelling, self._sign)
        for name in ("missing", "not_missing"):
            st.text_input(
                tr(f"guess.{name}"),
                placeholder=tr(f"guess.{name}_example"),
                help=literal(tr("guess.markers", markers=sorted(MISSING_MARKERS - {""})))
                if name == "not_missing"
                else None,
                **bound(
                    f"{name}-{self.name}",
                    ", ".join(getattr(spelling, name)),
                    partial(self._markers, name),
                ),
            )
        st.toggle(
            tr("guess.keep_case"),
            **bound(f"case-{self.name}", spelling.keep_case, partial(self._spelling, "keep_case")),
        )

    def _markers(self, name: str, text: str) -> None:
        self._spelling(name, tuple(filter(None, map(str.strip, re.split("[,，]", text)))))


def guesses(session: Session, kept: WorkspaceTable, table: Table | None, label: str) -> None:
    if file := kept.source.file:
        with (
            st.popover(session.tr(label), key=label.replace(".", "-")),
            st.container(horizontal=True, width=640, key=f"{label[6:]}-grid"),
        ):
            controls = _Guesses(session, kept, table, label[6:])
            if not kept.source.in_tree:
                controls.layout(file)
            controls.spelling()


def refusal(session: Session) -> None:
    """Why a table was not taken, with the guesses that might mend it. The last table stays."""
    if not session.refused:
        return
    (kept, note), tr = session.refused, session.tr
    text = tr.note(note)
    if kept.id != session.workspace.current:
        text = tr("list.labelled", label=excerpt(kept.name), text=text)
    st.error(literal(tr("data.refused", why=text, rest=tr("app.unchanged"))))
    table = None
    with suppress(Refusal):
        table = kept.source.cells(session.lang)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if table:
            another_target(session, table, _Guesses(session, kept, table, "mend").offer)
        guesses(session, kept, table, "guess.mend")
        st.button(tr("data.dismiss"), on_click=setattr, args=(session, "refused", None))
