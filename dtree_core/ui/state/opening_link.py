"""Opening a link: its parts are applied over the workspace that the browser has stored."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from dtree_core.data.notes import Note, Refusal
from dtree_core.explain.translator import LANGUAGES
from dtree_core.teaching.exercises import is_sample
from dtree_core.trees.options import DECLARED, PRUNING, Options
from dtree_core.ui.state import link as links
from dtree_core.ui.state.choices import LINKED, SETS, STEP, TREE, VIEW
from dtree_core.ui.state.lessons import lesson_fault, with_lesson
from dtree_core.ui.state.link import OWN, PARTS, SERVED, Link, follow, stepped_view
from dtree_core.ui.state.workspace import FIRST_OPTIONS, OPENING, Workspace, WorkspaceTable

_TREE_PARTS = (*links.SOURCE_PARTS, *links.OPTION_PARTS)  # those that decide which tree grows


class OpenedLink(NamedTuple):
    workspace: Workspace
    member: Options | None  # a forest's tree to look at
    notes: list[Note]


def is_bare(link: Mapping[str, str]) -> bool:
    """Whether a link leaves the table and the settings to the visitor."""
    return link.keys() & {"data", "lesson", *PARTS} <= {"lang", "view"}


def _only(link: Link, *names: str) -> Link:
    return {name: text for name, text in link.items() if name in names}


def _without(link: Link, *names: str) -> Link:
    return {name: text for name, text in link.items() if name not in names}


def _named_table(
    workspace: Workspace, link: Link, served: WorkspaceTable | None
) -> WorkspaceTable | None:
    data = link.get("data")
    if data == OWN:
        table = workspace.find(link.get("table", workspace.current))
        return table if table and not table.source.sample else None
    if data is None:
        return served or WorkspaceTable.of_sample(OPENING[workspace.lang])
    if data == SERVED:
        return served if served and served.source.file else None
    return WorkspaceTable.of_sample(data) if is_sample(data) else None


def _follow_tree_parts(workspace: Workspace, link: Link) -> tuple[Workspace, list[str]]:
    """Reset how the table is read and its options, and then apply the link's."""
    table = workspace.table
    if link.get("data") == OWN:  # such a link cannot say how the table is read, nor name its rows
        private = {k: x for k, x in table.options.given().items() if DECLARED[k].private}
        table = replace(table, options=replace(FIRST_OPTIONS, **private))
    else:
        table = replace(table, source=table.source.bare, options=FIRST_OPTIONS)
    workspace = workspace.with_table(table.without_steps()).with_options()
    return follow(workspace, _only(link, *_TREE_PARTS))


def _follow_screen_parts(workspace: Workspace, link: Link) -> tuple[Workspace, list[str]]:
    """Reset the view, its step and its choices, and then apply the link's."""
    view = VIEW[workspace.screen]
    workspace, faults = follow(workspace.with_choice(view, view.default), _only(link, "view"))
    for choice in LINKED:
        private = choice is SETS and link.get("data") == OWN
        if workspace.view in choice.views and not private:
            workspace = workspace.with_choice(choice, choice.default)
    if workspace.screen == "use" and link.keys() & PRUNING:
        workspace = workspace.with_choice(TREE, "prune")
    if stepped := stepped_view(workspace):
        workspace = workspace.with_choice(STEP[stepped], "0")
    workspace, more = follow(workspace, _without(link, "view", *_TREE_PARTS))
    return workspace, faults + more


def open_link(
    workspace: Workspace, link: Mapping[str, str], served: WorkspaceTable | None
) -> OpenedLink:
    """Apply a link to a workspace, whose `screen` is already the one that the link names."""
    parts = {name.replace("-", "_"): text for name, text in link.items()}
    if parts.get("lang") in LANGUAGES:
        workspace = replace(workspace, lang=parts["lang"])
    if served and workspace.served != served.id:  # the class has been given another table
        workspace = replace(workspace.opened(served), served=served.id)
    if name := parts.get("lesson"):
        try:
            workspace = with_lesson(workspace, name)
        except Refusal as refusal:
            return OpenedLink(replace(workspace, lesson=None), None, [lesson_fault(name, refusal)])
        if unset := set(parts.get("unset", "").split(",")) & set(links.OPTION_PARTS):
            workspace = workspace.with_options(**dict.fromkeys(unset))
    if name or is_bare(parts):
        workspace, faults = follow(workspace, parts)
        return OpenedLink(workspace, None, _fault_notes(faults))

    faults, table = [], _named_table(workspace, parts, served)
    if not table and parts["data"] == OWN:
        return OpenedLink(workspace, None, [Note("app.table_elsewhere")])
    if not table:
        faults.append(f"data={parts.pop('data')}")
        table = served or WorkspaceTable.of_sample(OPENING[workspace.lang])
    workspace = stored = replace(workspace.opened(table), lesson=None)  # the link names none
    stored_parts = links.table_parts(stored) | links.option_parts(stored, stored.table.options)
    if _only(parts, *_TREE_PARTS) != _without(stored_parts, "data", "table"):
        workspace, more = _follow_tree_parts(stored, parts)
        faults += more
    workspace, more = _follow_screen_parts(workspace, parts)

    member = None
    if workspace.screen == "grow" and workspace.table.options.member:
        member, step = workspace.table.options, workspace[STEP["grow"]]
        table = stored.table
        if table.source != workspace.table.source:
            table = replace(workspace.table, options=FIRST_OPTIONS).without_steps()
        workspace = workspace.with_table(table).with_choice(STEP["member"], step)
    return OpenedLink(workspace, member, _fault_notes(faults + more))


def _fault_notes(faults: list[str]) -> list[Note]:
    shown = [fault[:80] for fault in faults]
    return [Note("app.link_faults", {"parts": shown})] if faults else []
