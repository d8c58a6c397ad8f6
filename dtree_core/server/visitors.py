"""What the server holds for one browser tab, and whose work a thread is doing."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from secrets import token_hex
from weakref import WeakValueDictionary

import streamlit as st

from dtree_core.explain.translator import Translator
from dtree_core.server import internals, scheduling
from dtree_core.server.caches import OwnCache
from dtree_core.server.sizes import size_in_bytes
from dtree_core.trees.cancellation import Progress

Make = Callable[[Progress], bytes]  # makes a file, and reports its progress

everyone: "WeakValueDictionary[str, Visitor]" = WeakValueDictionary()  # by token
_thread = threading.local()


@dataclass
class Download:
    make: Make
    tr: Translator  # for the message, if it is refused


@dataclass(eq=False)
class Visitor:
    token: str = field(default_factory=token_hex)  # a secret, in the addresses of its downloads
    cache: OwnCache = field(default_factory=OwnCache)
    work: object = None  # what could not be made again, such as its files
    downloads: dict[str, Download] = field(default_factory=dict)  # those on screen, by name
    offered: set[str] = field(default_factory=set)  # the names of those drawn in this run
    making: dict[str, float] = field(default_factory=dict)  # how much of each is done

    def size(self) -> int:
        return size_in_bytes([self.work, self.cache.contents()])


def current_visitor() -> Visitor | None:
    """None if the thread works for nobody, or is one of many that share a job."""
    if visitor := getattr(_thread, "visitor", None):
        assert isinstance(visitor, Visitor)
        return visitor
    return session_visitor() if internals.is_in_run() else None


def session_visitor() -> Visitor:
    """The visitor whose screen is being drawn. It lasts as long as Streamlit's session."""
    if "visitor" not in st.session_state:
        new = st.session_state["visitor"] = Visitor()
        everyone[new.token] = new
    visitor: Visitor = st.session_state["visitor"]
    return visitor


def forget_session(session: Hashable) -> bool:
    """End a visitor's downloads, and empty their session. False if its last run has yet to end."""
    visitor = internals.session_value(session, "visitor")
    if isinstance(visitor, Visitor):
        everyone.pop(visitor.token, None)
    return internals.empty_session(session)


@contextmanager
def working_for(visitor: Visitor) -> Iterator[None]:
    """Do a visitor's work in this thread, taking turns with the others."""
    outer, _thread.visitor = getattr(_thread, "visitor", None), visitor
    try:
        with scheduling.running():
            yield
    finally:
        _thread.visitor = outer
