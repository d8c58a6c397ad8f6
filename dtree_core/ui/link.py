"""Links: the address bar holds the lesson on screen, and never anything from an upload."""

from dataclasses import fields, replace
from typing import Any

import streamlit as st

from dtree_core.analysis.timeline import STRIDES
from dtree_core.data.samples import samples
from dtree_core.explain.words import LANGUAGES
from dtree_core.trees.options import LEAST, Options
from dtree_core.ui.visit import Source, Visit

_OPTIONS = [field.name for field in fields(Options) if field.name != "ccp_alpha"]
_PARTS = ["lang", "data", "target", "task", *_OPTIONS, "by", "step", "part"]  # in order of effect


def write_link(me: Visit, with_step: bool = False) -> None:
    link = {"data": me.sample} if me.sample else {}
    if me.sample and me.source.target is not None:
        link["target"] = samples()[me.sample].table().names[me.source.target]
    if me.sample and me.source.task:
        link["task"] = me.source.task
    link |= {name: str(value) for name, value in me.options.given().items()}
    if me.sample and with_step:
        step, _, part = me.step.partition(".")
        link |= {"step": step} | ({"part": part} if part else {})
    if with_step and me.stride != "candidate":
        link["by"] = me.stride
    link["lang"] = me.lang
    if st.query_params.to_dict() != link:
        st.query_params.from_dict(link)


def read_link(me: Visit) -> list[str]:
    """Follow the link that a visit opens with, and return the parts that made no sense."""
    link = {name.replace("-", "_"): value for name, value in st.query_params.items()}
    faults = []
    for name in filter(link.__contains__, _PARTS):
        try:
            _follow(me, name, link[name])
        except ValueError:
            faults.append(f"{name}={link[name]}")
    return faults


def _follow(me: Visit, name: str, text: str) -> None:
    if name == "lang" and text in LANGUAGES:
        me.lang = text
    elif name == "data" and text in samples():
        me.use(Source(text))
    elif name == "target":
        own = samples()[me.sample].table().names if me.sample else ()
        me.use(replace(me.source, target=(own if text in own else me.table.names).index(text)))
    elif name == "task":
        me.use(replace(me.source, task=text))
    elif name in _OPTIONS:
        change: dict[str, Any] = {name: type(LEAST[name])(text) if name in LEAST else text}
        replace(me.options, **change).resolve(me.data)
        me.set(**change)
    elif name == "by" and text in STRIDES:
        me.stride = text
    elif name in ("step", "part") and text.isdecimal():
        me.step = text if name == "step" else f"{me.step}.{text}"
    else:
        raise ValueError(name)
