"""Controls that correct how a file is read: its sheet, encoding, separator, header and cells."""

import re
from collections.abc import Callable, Iterable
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
from dtree_core.server.memory import is_lack_of_memory
from dtree_core.ui.bindings import bind
from dtree_core.ui.data.target import another_target
from dtree_core.ui.session import Session
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.source import Source
from dtree_core.ui.state.workspace import WorkspaceTable
from dtree_core.ui.status import escape_markdown
from dtree_core.ui.widgets import select

_SEPARATOR_NAMES = ("comma", "semicolon", "tab", "bar", "wide_comma", "space")
_SIGNS = dict(zip(SEPARATORS, _SEPARATOR_NAMES, strict=True)) | {".": "point"}
_previews = cached(keep=2)(lambda file: previews(file.content))


class _ReadingControls:
    """The controls for one table, which may be the current one or one that was refused."""

    def __init__(
        self, session: Session, entry: WorkspaceTable, table: Table | None, purpose: str
    ) -> None:
        self.session, self.tr = session, session.tr
        self.entry, self.source = entry, entry.source
        self.table = table  # its cells, if they could be read at all
        self.key = f"{purpose}-{entry.id}"

    def apply(self, change: Callable[[Source], Source]) -> None:
        """Read the table again from a changed source."""
        session, source = self.session, self.source
        if self.entry.id != session.workspace.current:
            entry = replace(self.entry, source=change(source))
            if session.workspace.find(entry.id):
                session.workspace = session.workspace.with_table(entry)
            session.open(entry, guess_its_target=entry.source.target is None)
        elif source == session.source:
            session.change_source(change)
        else:  # a reading that was refused
            session.change_source(lambda _: change(source))

    def _set_layout(self, name: str, value: Any) -> None:
        """The columns keep their settings only if there are still as many."""
        lang, table = self.session.lang, self.table

        def change(source: Source) -> Source:
            layout = replace(source.layout, **{name: value})
            source = replace(source, layout=layout)
            with suppress(Refusal):
                if table and len(source.original(lang).names) == len(table.names):
                    return source
            return replace(source.bare, layout=layout, spelling=source.spelling, edits=source.edits)

        self.apply(change)

    def _set_sheet(self, name: str, sheet: str | None) -> None:
        """Each sheet is a table of its own, with its own corrections and edits."""
        session, entry = self.session, self.entry
        workspace = session.workspace
        if not (sheet and self.table and workspace.find(entry.id)):
            self._set_layout(name, sheet)
            return
        here = replace(entry.source, layout=replace(entry.source.layout, sheet=self.table.sheet))
        session.workspace = workspace.with_table(replace(workspace.table, source=here))
        sheets = (t for t in session.workspace.tables if t.source.file == here.file)
        if found := next((t for t in sheets if t.source.layout.sheet == sheet), None):
            session.open(found)
        else:
            title = f"{entry.name.removesuffix(f' · {self.table.sheet}')} · {sheet}"
            source = Source(file=here.file, layout=Layout(sheet=sheet))
            session.open(WorkspaceTable(token_hex(4), source, title), guess_its_target=True)

    def _set_cell_option(self, name: str, value: Any) -> None:
        self.apply(lambda old: replace(old, spelling=replace(old.spelling, **{name: value})))

    def _set_markers(self, name: str, text: str) -> None:
        markers = [marker.strip() for marker in re.split("[,，]", text)]
        self._set_cell_option(name, tuple(marker for marker in markers if marker))

    def _select(
        self,
        name: str,
        values: Iterable[str],
        value: str | None,
        change: Callable[[str, str | None], None],
        title: Callable[[str], str] = str,
    ) -> None:
        """A select box whose first entry leaves the choice to the reader, and shows its guess."""
        tr = self.tr
        guess = getattr(self.table, name, None) if value is None else None
        automatic = tr("guess.guessed", value=title(guess)) if guess else tr("guess.automatic")
        titles = {"": automatic} | {each: title(each) for each in values}
        binding = bind(f"{name}-{self.key}-{guess}", value or "", lambda x: change(name, x or None))
        select(tr(f"guess.{name}"), titles, **binding)

    def _sign_title(self, sign: str) -> str:
        return self.tr(f"sign.{_SIGNS[sign]}") if sign in _SIGNS else sign

    def _encoding_title(self, samples: dict[str, str], encoding: str) -> str:
        """The encoding's language, and some words of the file as it would decode them."""
        name = self.tr(f"encoding.{encoding}") if encoding in ENCODINGS else encoding
        return f"{name} · {samples[encoding]}" if samples.get(encoding) else name

    def layout_controls(self, file: Blob) -> None:
        layout, automatic = self.source.layout, self.tr("guess.automatic")
        if is_workbook(file.content):
            with suppress(Refusal):
                sheets = self.table.sheets if self.table else sheet_names(file.content)
                self._select("sheet", sheets, layout.sheet, self._set_sheet)
        else:
            samples = _previews(file)
            title: Callable[[str], str] = partial(self._encoding_title, samples)
            self._select("encoding", samples, layout.encoding, self._set_layout, title)
            if self.table and not self.table.separator:
                return  # an ARFF file declares its own layout
            title = self._sign_title
            self._select("separator", SEPARATORS, layout.separator, self._set_layout, title)
        binding = bind(f"header-{self.key}", layout.header, partial(self._set_layout, "header"))
        st.number_input(self.tr("guess.header"), 0, value=None, placeholder=automatic, **binding)

    def cell_controls(self) -> None:
        tr, options = self.tr, self.source.spelling
        self._select("decimal", ".,", options.decimal, self._set_cell_option, self._sign_title)
        usual_markers = escape_markdown(tr("guess.markers", markers=sorted(MISSING_MARKERS - {""})))
        for name, hint in (("missing", None), ("not_missing", usual_markers)):
            text, example = ", ".join(getattr(options, name)), tr(f"guess.{name}_example")
            binding = bind(f"{name}-{self.key}", text, partial(self._set_markers, name))
            st.text_input(tr(f"guess.{name}"), placeholder=example, help=hint, **binding)
        change = partial(self._set_cell_option, "keep_case")
        st.toggle(tr("guess.keep_case"), **bind(f"case-{self.key}", options.keep_case, change))


def reading_popover(
    session: Session, entry: WorkspaceTable, table: Table | None, purpose: str
) -> None:
    """`purpose` names its label in the catalogue's `guess` section, and is part of its keys."""
    if file := entry.source.file:
        popover = st.popover(session.tr(f"guess.{purpose}"), key=f"guess-{purpose}")
        with popover, st.container(horizontal=True, width=640, key=f"{purpose}-grid"):
            controls = _ReadingControls(session, entry, table, purpose)
            if not entry.source.in_tree:
                controls.layout_controls(file)
            controls.cell_controls()


def _mending_controls(session: Session, entry: WorkspaceTable) -> None:
    table = None
    with suppress(Refusal):
        table = entry.source.cells(session.lang)
    if table:
        another_target(session, table, _ReadingControls(session, entry, table, "mend").apply)
    reading_popover(session, entry, table, "mend")


def refused_table(session: Session) -> None:
    """Say why a table was refused, with controls that might fix that. The last table stays."""
    if not session.refused:
        return
    tr = session.tr
    entry, note = session.refused
    text = tr.note(note)
    if entry.id != session.workspace.current:
        text = tr("list.labelled", label=excerpt(entry.name), text=text)
    st.error(escape_markdown(tr("data.refused", why=text, rest=tr("app.unchanged"))))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if not is_lack_of_memory(note):
            _mending_controls(session, entry)
        st.button(tr("data.dismiss"), on_click=setattr, args=(session, "refused", None))
