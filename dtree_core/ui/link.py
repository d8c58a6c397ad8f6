"""Links: the address bar holds the lesson on screen, and never anything from a visitor's upload."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any
from urllib.parse import unquote

import streamlit as st

from dtree_core.analysis.exercises import is_sample, sample
from dtree_core.analysis.rivals import RIVALS
from dtree_core.analysis.timeline import STRIDES
from dtree_core.explain.words import LANGUAGES
from dtree_core.trees.options import PRUNING, RANGES, Options
from dtree_core.trees.spelling import write_force
from dtree_core.ui.many import BOUNDS, Many
from dtree_core.ui.source import USES, Source, Use
from dtree_core.ui.visit import SCREENS, Visit

_OF_BEYOND = ("ensemble", "trees", "learning_rate")
_OPTIONS = [field.name for field in fields(Options) if field.name not in _OF_BEYOND]
_SOURCE = ["data", "target", "task", "class_threshold", "class_names", "weight", "columns", "use"]
_PARTS = [
    "lang",
    *_SOURCE,
    *_OPTIONS,
    "view",
    "tree",
    "rivals",
    *BOUNDS,
    "by",
    "step",
    "part",
]  # in order of effect
_OWN = "own"  # stands for an upload, of which a link says nothing
_SERVED = "served"  # stands for the table that everyone was given


def _table(me: Visit) -> str:
    return me.sample or (_SERVED if me.upload and me.upload.served else _OWN)


def holds_step(me: Visit) -> bool:
    """Whether whoever opens the link gets the same table."""
    return _table(me) != _OWN or bool(me.teaching)


def _names(me: Visit) -> Sequence[str]:
    """The columns, as they are called in either language."""
    return (sample(me.sample).table() if me.sample else me.table).names


def _spelled(me: Visit) -> dict[str, str]:
    """The table and the options. Columns and values go by position, for either language."""
    source, link = me.source, {"data": _table(me)}
    if public := link["data"] != _OWN:
        names = _names(me)
        places = {"target": source.target, "weight": source.weight}
        link |= {name: names[place] for name, place in places.items() if place is not None}
        link |= {"task": source.task} if source.task else {}
        if source.class_threshold is not None:
            link["class_threshold"] = repr(source.class_threshold).removesuffix(".0")
        if source.class_names:
            link["class_names"] = _class_names(me)
        link |= {"columns": ",".join(str(i + 1) for i in source.columns)} if source.columns else {}
        link |= {"use": ";".join(map(_use_text, source.uses))} if source.uses else {}
    link |= {
        name: str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in me.options.given().items()
        if public or not name.endswith("_rows")
    }
    if isinstance(weights := me.algorithm.class_weight, tuple):
        link["class_weight"] = ",".join(f"{weight:g}" for weight in weights)
    link.pop("force", None)
    if not public:
        link.pop("sets", None)
    if public and me.algorithm.forces:
        link["force"] = ",".join(map(write_force, me.algorithm.forces))
    return link


def write_link(me: Visit, with_step: bool = False) -> None:
    link = {"lesson": me.teaching.name} if me.teaching else _spelled(me)
    if with_step and holds_step(me):
        step, _, part = me.step.partition(".")
        link |= {"step": step} | ({"part": part} if part else {})
    if with_step and me.stride != "candidate" and me.view in ("", "steps"):
        link["by"] = me.stride
    if me.view in SCREENS[me.screen or "grow"][1:]:
        link["view"] = me.view
    if me.screen == "use" and me.tree != "file":
        link["tree"] = me.tree
    if me.view in ("beside", "differ"):
        link["rivals"] = ",".join(me.rivals)
    if me.view in ("forest", "boosting"):
        many = me.many if holds_step(me) else me.many._replace(row=1, output=1, offered=0)
        link |= {name: str(x) for name, x in many._asdict().items() if x != getattr(Many(), name)}
    link["lang"] = me.lang
    if st.query_params.to_dict() != link:
        st.query_params.from_dict(link)


def linked_step(me: Visit, last: int) -> int:
    """For slides, which have no parts."""
    return min(int(me.step.partition(".")[0][:12]), last)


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
    elif name == "data" and text == _table(me) == _SERVED:
        pass  # every visit opens on it
    elif name in ("target", "weight"):
        own = _names(me)
        place: dict[str, Any] = {name: (own if text in own else me.table.names).index(text)}
        me.use(replace(me.source, **place))
    elif name == "task":
        me.use(replace(me.source, task=text))
    elif name == "class_threshold":
        me.use(replace(me.source, class_threshold=float(text)))
    elif name == "class_names" and text.count(",") < len(me.data.classes):
        me.use(replace(me.source, class_names=tuple(enumerate(map(unquote, text.split(","))))))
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
    elif name in BOUNDS:
        least, most = BOUNDS[name]
        number: Any = type(least)(text)
        if not least <= number <= most:
            raise ValueError(name)
        me.many = me.many._replace(**{name: number})
    elif name == "by" and text in STRIDES:
        me.stride = text
    elif name in ("step", "part") and text.isdecimal():
        me.step = text if name == "step" else f"{me.step}.{text}"
    else:
        raise ValueError(name)


def _class_names(me: Visit) -> str:
    """In the classes' order, with nothing for one that keeps its own."""
    given = {name for _, name in me.source.class_names}
    names = (name if name in given else "" for name in me.data.classes)
    return ",".join(name.replace("%", "%25").replace(",", "%2C") for name in names)


def _use_text(use: Use) -> str:
    detail = use.bins.replace(";", " ") or ",".join(str(int(place) + 1) for place in use.order)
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
