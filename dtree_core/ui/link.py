"""Links: the address bar holds the lesson on screen, and never anything from an upload."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import streamlit as st

from dtree_core.analysis.exercises import is_sample, sample
from dtree_core.analysis.rivals import RIVALS
from dtree_core.analysis.timeline import STRIDES
from dtree_core.explain.words import LANGUAGES
from dtree_core.trees.options import PRUNING, RANGES, Options
from dtree_core.trees.spelling import write_force
from dtree_core.ui.source import USES, Source, Use
from dtree_core.ui.visit import SCREENS, Visit

_OF_BEYOND = ("ensemble", "trees", "learning_rate")
_OPTIONS = [field.name for field in fields(Options) if field.name not in _OF_BEYOND]
_SOURCE = ["data", "target", "task", "weight", "columns", "use"]
_PARTS = [
    "lang",
    *_SOURCE,
    *_OPTIONS,
    "view",
    "tree",
    "rivals",
    "by",
    "step",
    "part",
]  # in order of effect
_OWN = "own"  # stands for an upload, of which a link says nothing


def _spelled(me: Visit) -> dict[str, str]:
    """The table and the options. Columns and values go by position, for either language."""
    source, link = me.source, {"data": me.sample or _OWN}
    if me.sample:
        names = sample(me.sample).table().names
        places = {"target": source.target, "weight": source.weight}
        link |= {name: names[place] for name, place in places.items() if place is not None}
        link |= {"task": source.task} if source.task else {}
        link |= {"columns": ",".join(str(i + 1) for i in source.columns)} if source.columns else {}
        link |= {"use": ";".join(map(_use_text, source.uses))} if source.uses else {}
    link |= {
        name: str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in me.options.given().items()
        if me.sample or not name.endswith("_rows")
    }
    if isinstance(weights := me.algorithm.class_weight, tuple):
        link["class_weight"] = ",".join(f"{weight:g}" for weight in weights)
    link.pop("force", None)
    if not me.sample:
        link.pop("sets", None)
    if me.sample and me.algorithm.forces:
        link["force"] = ",".join(map(write_force, me.algorithm.forces))
    return link


def write_link(me: Visit, with_step: bool = False) -> None:
    link = {"lesson": me.teaching.name} if me.teaching else _spelled(me)
    if (me.sample or me.teaching) and with_step:
        step, _, part = me.step.partition(".")
        link |= {"step": step} | ({"part": part} if part else {})
    if with_step and me.stride != "candidate":
        link["by"] = me.stride
    if me.view in SCREENS[me.screen or "grow"][1:]:
        link["view"] = me.view
    if me.screen == "use" and me.tree != "file":
        link["tree"] = me.tree
    if me.view in ("beside", "differ"):
        link["rivals"] = ",".join(me.rivals)
    link["lang"] = me.lang
    if st.query_params.to_dict() != link:
        st.query_params.from_dict(link)


def read_link(me: Visit) -> list[str]:
    """Follow the link that a visit opens with, and say what could not be followed."""
    link = st.query_params.to_dict()
    if link.get("data") == _OWN:
        return [] if me.upload else [me.words("app.upload_gone")]
    faults = follow(me, link)
    return [me.words("app.link_faults", parts=faults)] if faults else []


def follow(me: Visit, link: Mapping[str, str], strict: bool = False) -> list[str]:
    """Return the parts that could not be followed and, if `strict`, those that mean nothing."""
    link = {name.replace("-", "_"): text for name, text in link.items()}
    faults = [f"{name}={text}" for name, text in link.items() if strict and name not in _PARTS]
    for name in filter(link.__contains__, _PARTS):
        try:
            _follow(me, name, link[name])
        except (ValueError, IndexError):
            faults.append(f"{name}={link[name]}")
    return faults


def _follow(me: Visit, name: str, text: str) -> None:
    if name == "lang" and text in LANGUAGES:
        me.lang = text
    elif name == "data" and is_sample(text):
        me.use(Source(text))
    elif name in ("target", "weight"):
        own = sample(me.sample).table().names if me.sample else ()
        place: dict[str, Any] = {name: (own if text in own else me.table.names).index(text)}
        me.use(replace(me.source, **place))
    elif name == "task":
        me.use(replace(me.source, task=text))
    elif name == "columns":
        me.use(replace(me.source, columns=tuple(int(place) - 1 for place in text.split(","))))
    elif name == "use":
        me.use(replace(me.source, uses=tuple(map(_use, text.split(";")))))
    elif name in _OPTIONS:
        change: dict[str, Any] = {name: _value(name, text)}
        options = replace(me.options, **change | ({"algorithm": None} if name == "like" else {}))
        options.pruned_by(options.method).resolve(me.data)
        me.set(**change)
        if name in PRUNING:
            me.tree = "prune"
    elif name == "view":
        me.show(text)
    elif name == "tree" and text in ("grow", "prune"):
        me.tree = text
    elif name == "rivals" and set(text.split(",")) <= {*RIVALS, "mine"}:
        me.rivals = tuple(text.split(",")[:3])
    elif name == "by" and text in STRIDES:
        me.stride = text
    elif name in ("step", "part") and text.isdecimal():
        me.step = text if name == "step" else f"{me.step}.{text}"
    else:
        raise ValueError(name)


def _use_text(use: Use) -> str:
    detail = use.bins.replace(";", ",") or ",".join(str(int(place) + 1) for place in use.order)
    return f"{use.column + 1}:{use.kind}:{detail}".removesuffix(":")


def _use(text: str) -> Use:
    column, kind, detail = f"{text}:".split(":")[:3]
    use = Use(int(column) - 1, USES[USES.index(kind)])
    if kind == "ordinal":
        return use._replace(order=tuple(int(place) - 1 for place in detail.split(",") if place))
    return use._replace(bins=detail or ",") if kind in ("width", "frequency", "edges") else use


def _value(name: str, text: str) -> object:
    if name in RANGES:
        return type(RANGES[name].least)(text)
    if name == "force":
        return tuple(text.split(","))
    return bool(["false", "true"].index(text)) if name in ("raising", "strict") else text
