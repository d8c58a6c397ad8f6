"""Changing the reader's guesses about a file, also about one that it has refused."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from dtree_core.data.delimited import SEPARATORS
from dtree_core.data.notes import Refusal
from dtree_core.data.table import GAPS, Table, excerpt
from dtree_core.data.text import ENCODINGS, previews
from dtree_core.data.workbook import is_workbook, sheet_names
from dtree_core.ui.data.target import another_target
from dtree_core.ui.source import Source, Upload
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import bound, literal

_SIGNS = dict(
    zip(SEPARATORS, ("comma", "semicolon", "tab", "bar", "wide_comma", "space"), strict=True)
) | {".": "point"}


class _Guesses:
    def __init__(self, me: Visit, source: Source, table: Table | None, label: str) -> None:
        self.me, self.words, self.source, self.table = me, me.words, source, table
        self.label, self.name = label, f"{label}-{id(source.table)}"

    def _layout(self, name: str, value: object) -> None:
        """What was said about the columns holds only if there are as many, in the same sheet."""
        change: dict[str, Any] = {name: value} | ({"header": None} if name == "sheet" else {})
        source = replace(self.source, layout=replace(self.source.layout, **change))
        self.me.offered = bare = Source(
            source.table, layout=source.layout, spelling=source.spelling
        )
        if source != bare and self.table and name != "sheet":
            with suppress(Refusal):
                if len(source.cells(self.me.lang).names) == len(self.table.names):
                    self.me.offered = source

    def _spelling(self, name: str, value: object) -> None:
        change: dict[str, Any] = {name: value}
        self.me.offered = replace(self.source, spelling=replace(self.source.spelling, **change))

    def _pick(
        self,
        name: str,
        values: Sequence[str],
        value: str | None,
        change: Callable[[str, object], None],
        title: Callable[[str], str] = str,
    ) -> None:
        guess = getattr(self.table, name, None) if value is None else None
        own = (
            self.words("guess.guessed", value=title(guess))
            if guess
            else self.words("guess.automatic")
        )
        st.selectbox(
            self.words(f"guess.{name}"),
            ["", *values],
            format_func=lambda x: title(x) if x else own,
            filter_mode=None,
            **bound(f"{name}-{self.name}-{guess}", value or "", lambda x: change(name, x or None)),
        )

    def _sign(self, sign: str) -> str:
        return self.words(f"sign.{_SIGNS[sign]}") if sign in _SIGNS else sign

    def _encoding(self, previews: dict[str, str], encoding: str) -> str:
        """Its language, and some words of the file as it would read them."""
        name = self.words(f"encoding.{encoding}") if encoding in ENCODINGS else encoding
        return " · ".join(filter(None, [name, previews.get(encoding)]))

    def layout(self, content: bytes) -> None:
        layout = self.source.layout
        if is_workbook(content):
            with suppress(Refusal):
                self._pick(
                    "sheet",
                    self.table.sheets if self.table else sheet_names(content),
                    layout.sheet,
                    self._layout,
                )
        else:
            slot = f"previews-{self.label}"
            words = self.me.privately(slot, self.source.table, lambda: previews(content))
            title = partial(self._encoding, words)
            self._pick("encoding", list(words), layout.encoding, self._layout, title)
            if self.table and not self.table.separator:
                return  # ARFF declares the rest
            self._pick("separator", SEPARATORS, layout.separator, self._layout, self._sign)
        st.number_input(
            self.words("guess.header"),
            min_value=0,
            value=None,
            placeholder=self.words("guess.automatic"),
            **bound(f"header-{self.name}", layout.header, partial(self._layout, "header")),
        )

    def spelling(self) -> None:
        spelling, words = self.source.spelling, self.words
        self._pick("decimal", ".,", spelling.decimal, self._spelling, self._sign)
        for name in ("missing", "not_missing"):
            st.text_input(
                words(f"guess.{name}"),
                placeholder=words(f"guess.{name}_example"),
                help=literal(words("guess.markers", markers=sorted(GAPS - {""})))
                if name == "not_missing"
                else None,
                **bound(
                    f"{name}-{self.name}",
                    ", ".join(getattr(spelling, name)),
                    partial(self._markers, name),
                ),
            )
        st.toggle(
            words("guess.keep_case"),
            **bound(f"case-{self.name}", spelling.keep_case, partial(self._spelling, "keep_case")),
        )

    def _markers(self, name: str, text: str) -> None:
        self._spelling(name, tuple(filter(None, map(str.strip, re.split("[,，]", text)))))


def guesses(me: Visit, source: Source, table: Table | None, label: str) -> None:
    """`table` is what the source gave, if it could be read at all."""
    if isinstance(source.table, Upload):
        with (
            st.popover(me.words(label), key=label.replace(".", "-")),
            st.container(horizontal=True, width=640, key=f"{label[6:]}-grid"),
        ):
            controls = _Guesses(me, source, table, label[6:])
            if isinstance(source.table.content, bytes):
                controls.layout(source.table.content)
            controls.spelling()


def refusal(me: Visit) -> None:
    """Why a table was not taken, with the guesses that might mend it. The last table stays."""
    if not me.refused:
        return
    source, note = me.refused
    text = me.words.note(note)
    if isinstance(source.table, Upload) and source.table is not me.source.table:
        text = me.words("list.labelled", label=excerpt(source.table.name), text=text)
    st.error(literal(me.words("data.refused", why=text, rest=me.words("app.unchanged"))))
    if (source.table, source.layout) == (me.source.table, me.source.layout):
        me.refused = None  # the controls on screen can mend it
        return
    table = None
    with suppress(Refusal):
        table = me.privately("refused", source, lambda: source.cells(me.lang))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if table:
            another_target(me, source, table)
        guesses(me, source, table, "guess.mend")
        st.button(me.words("data.dismiss"), on_click=setattr, args=(me, "refused", None))
