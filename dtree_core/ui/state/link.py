"""Links: the address bar holds what is on screen, and never anything from a visitor's own table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from dtree_core.data.digits import exact_text
from dtree_core.explain.translator import LANGUAGES
from dtree_core.inspection.comparison import PRESETS
from dtree_core.teaching.exercises import sample
from dtree_core.trees.option_parsing import read_sets
from dtree_core.trees.options import DECLARED, PRUNING, Options
from dtree_core.ui.state import choices
from dtree_core.ui.state.choices import LINKED, SCREENS, SETS, STEP, TREE, VIEW, Choice
from dtree_core.ui.state.source import USES, ColumnUse
from dtree_core.ui.state.workspace import Workspace

Link = dict[str, str]
OWN = "own"  # stands for a table in the visitor's browser, which the part `table` picks
SERVED = "served"  # stands for the table that everyone was given
_CHOICES = {choice.link: choice for choice in LINKED if choice.link}
SOURCE_PARTS = (
    "target",
    "task",
    "class_threshold",
    "class_names",
    "weight",
    "count",
    "columns",
    "use",
)
_ENSEMBLE_OPTIONS = ("ensemble", "trees", "learning_rate")  # Advanced has choices for these
OPTION_PARTS = tuple(name for name in DECLARED if name not in _ENSEMBLE_OPTIONS)
# Every query parameter, in the order in which they are applied.
PARTS = ("lang", *SOURCE_PARTS, *OPTION_PARTS, "view", *_CHOICES, "step", "part")


def stepped_view(workspace: Workspace, member: bool = False) -> str | None:
    """The key in `STEP` of what is on screen, if that has steps."""
    view = workspace.view
    if member and view == "grow":
        return "member"
    maps = workspace.screen == "beyond" and workspace[choices.SHOW_MAPS]
    return view if view in STEP and not maps else None


def _names(workspace: Workspace) -> Sequence[str]:
    """The column names as links spell them, which is the same for either language."""
    name = workspace.table.source.sample
    return (sample(name).table() if name else workspace.problem.table).names


def table_parts(workspace: Workspace) -> Link:
    """The parts that say which table is open and how it is read. They suit either language."""
    table, source = workspace.table, workspace.table.source
    if not (source.sample or (table.id == workspace.served and source.is_public)):
        return {"data": OWN, "table": table.id}
    link, names = {"data": source.sample or SERVED}, _names(workspace)
    for name, place in (
        ("target", source.target),
        ("weight", source.weight),
        ("count", source.count),
    ):
        if place is not None:
            link[name] = names[place]
    if source.task:
        link["task"] = source.task
    if source.class_threshold is not None:
        link["class_threshold"] = exact_text(source.class_threshold)
    if source.class_names:
        given = {name for _, name in source.class_names}
        classes = (name if name in given else "" for name in workspace.problem.data.classes)
        link["class_names"] = ",".join(x.replace("%", "%25").replace(",", "%2C") for x in classes)
    if source.columns:
        link["columns"] = ",".join(str(place + 1) for place in source.columns)
    if source.uses:
        link["use"] = ";".join(map(_write_use, source.uses))
    return link


def option_parts(workspace: Workspace, options: Options) -> Link:
    public = table_parts(workspace)["data"] != OWN
    return {
        name: DECLARED[name].write(value, workspace.problem.data)
        for name, value in options.given().items()
        if public or not DECLARED[name].private
    }


def screen_parts(workspace: Workspace, member: bool = False) -> Link:
    link: Link = {}
    view = workspace.view
    if stepped := stepped_view(workspace, member):
        link["step"], _, part = workspace[STEP[stepped]].partition(".")
        if part:
            link["part"] = part
    if view != SCREENS[workspace.screen][0]:
        link["view"] = view
    for name, choice in _CHOICES.items():
        shown = workspace[choice] != choice.default or choice in (TREE, choices.COMPARED)
        private = choice is SETS and table_parts(workspace)["data"] == OWN
        if view in choice.views and shown and not private:
            link[name] = str(workspace[choice])
    return link | {"lang": workspace.lang}


def link_to(workspace: Workspace, member: Options | None = None) -> Link:
    """The link to a workspace's screen. `member` is a forest's tree, if Grow is showing one."""
    options = option_parts(workspace, member or workspace.table.options)
    return table_parts(workspace) | options | screen_parts(workspace, bool(member))


def follow(workspace: Workspace, link: Mapping[str, str]) -> tuple[Workspace, list[str]]:
    """Apply a link's parts to the current table. Also return those that could not be followed."""
    faults = []
    for name in [name for name in PARTS if name in link]:
        try:
            workspace = _follow_part(workspace, name, link[name])
        except ValueError:  # a refusal is one too
            faults.append(f"{name}={link[name]}")
    return workspace, faults


def _follow_part(workspace: Workspace, name: str, text: str) -> Workspace:
    if name == "lang" and text in LANGUAGES:
        return replace(workspace, lang=text)
    if name in SOURCE_PARTS:
        source = replace(workspace.table.source, **_source_change(workspace, name, text))
        return workspace.with_source(workspace.current, source)
    if name in OPTION_PARTS:
        value = DECLARED[name].read(text)
        DECLARED[name].check(value, workspace.problem.data)
        change = {name: value} | ({"algorithm": None} if name == "like" else {})
        options = replace(workspace.table.options, **change)
        options.pruned_by(options.method).resolve(workspace.problem.data)  # it may be refused
        workspace = workspace.with_options(**change)
        return workspace.with_choice(TREE, "prune") if name in PRUNING else workspace
    if name == "view":
        (screen,) = (screen for screen, views in SCREENS.items() if text in views)
        return workspace.with_choice(VIEW[screen], text)
    if name in _CHOICES:
        return workspace.with_choice(_CHOICES[name], _choice_value(workspace, _CHOICES[name], text))
    if name in ("step", "part") and text.isascii() and text.isdecimal():
        step = STEP[stepped_view(workspace) or "grow"]
        number = text.lstrip("0")[:12] or "0"
        value = number if name == "step" else f"{workspace[step]}.{number}"
        return workspace.with_choice(step, value)
    raise ValueError(name)


def _source_change(workspace: Workspace, name: str, text: str) -> dict[str, Any]:
    if name in ("target", "weight", "count"):
        own = _names(workspace)
        return {name: (own if text in own else workspace.problem.table.names).index(text)}
    if name == "class_names":
        if text.count(",") >= len(workspace.problem.data.classes):
            raise ValueError(name)
        names = enumerate(map(unquote, text.split(",")))
        return {name: tuple((place, called) for place, called in names if called)}
    if name == "columns":
        return {name: tuple(int(place) - 1 for place in text.split(","))}
    if name == "use":
        return {"uses": tuple(map(_read_use, text.split(";")))}
    return {name: float(text) if name == "class_threshold" else text}


def _choice_value(workspace: Workspace, choice: Choice[Any], text: str) -> Any:
    value = type(choice.default)(text)
    if choice is choices.COMPARED and not set(text.split(",")) <= {*PRESETS, "mine"}:
        raise ValueError(text)
    if choice is SETS:
        read_sets(text, workspace.problem.prepared)
    if not choice.allows(value) or (choice is TREE and value == "file" and not workspace.trees):
        raise ValueError(text)
    return value


def _write_use(use: ColumnUse) -> str:
    detail = use.bins.replace(";", " ") or ",".join(str(int(place) + 1) for place in use.order)
    return f"{use.column + 1}:{use.kind}:{detail}".removesuffix(":")


def _read_use(text: str) -> ColumnUse:
    column, kind, detail = f"{text}:".split(":")[:3]
    if kind not in USES:
        raise ValueError(kind)
    use = ColumnUse(int(column) - 1, kind)
    if kind == "ordinal":
        return use._replace(order=tuple(int(place) - 1 for place in detail.split(",") if place))
    return use._replace(bins=detail or ",") if kind in ("width", "frequency", "edges") else use
