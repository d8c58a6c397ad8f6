"""The workspace file is a promise, and merging loses nothing."""

import json
import random
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path
from zipfile import ZipFile

import pytest

from dtree_core import Refusal
from dtree_core.data.editing import Edits
from dtree_core.ui.state import serialization
from dtree_core.ui.state import workspace as workspaces
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.link import link_to
from dtree_core.ui.state.merge import merge, with_opened
from dtree_core.ui.state.opening_link import open_link
from dtree_core.ui.state.source import Source
from dtree_core.ui.state.workspace import Workspace, WorkspaceTable
from tests.trees.test_options import any_settings
from tests.ui.tabs import Browser

KEPT = Path(__file__).with_name("version_1.dtree")


def test_the_kept_version_1_file_opens_whole_on_another_machine():
    """It was saved on Practise, after Outlook was chosen for the root of play tennis."""
    tab = Browser().open()
    tab.session.jump_to(with_opened(tab.session.workspace, serialization.unpack(KEPT.read_bytes())))
    assert "1 of 1" in tab.go("practise").text
    workspace = tab.session.workspace
    own = next(table for table in workspace.tables if table.name == "marks.csv")
    assert ([tree.name for tree in workspace.trees], workspace.new_rows.name) == (
        ["iris.json"],
        "new.csv",
    )
    tab.set("selectbox", "Table", own.id).go("grow")
    data = tab.session.data
    assert (data.classes, len(data), tab.session.step) == (("fail", "pass"), 8, "2")
    assert data.features[1].labels == ("晴", "雨", "edited")
    assert tab.session.problem.prepared.features[0].labels == ("(−∞, 3]", "(3, ∞)")
    assert tab.session.options.given() == {
        "algorithm": "cart",
        "max_depth": 2,
        "class_weight": (1, 2.5),
    }


def without_nulls(value):
    """A field that is added later is null in older work."""
    if isinstance(value, dict):
        return {key: without_nulls(x) for key, x in value.items() if x is not None}
    if isinstance(value, list):
        while value and value[-1] is None:
            value = value[:-1]
        return list(map(without_nulls, value))
    return value


def test_version_1_is_still_written_as_it_was():
    written = json.loads(serialization.dumps(serialization.unpack(KEPT.read_bytes())))
    with ZipFile(KEPT) as archive:
        assert without_nulls(written) == without_nulls(json.loads(archive.read("workspace.json")))


def test_a_file_cut_short_or_from_a_newer_release_is_refused():
    content = KEPT.read_bytes()
    for end in range(50, len(content), 97):
        assert serialization.is_packed(content[:end])
        with pytest.raises(Refusal, match="damaged"):
            serialization.unpack(content[:end])
    with pytest.raises(Refusal, match="newer"):
        serialization.loads(
            serialization.dumps(Workspace.first("en")).replace('"version": 1', '"version": 2')
        )


def test_any_field_of_the_wrong_kind_is_refused_or_does_no_harm():
    def places(value, place):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield [*place, key]
            if isinstance(value[key], dict | list):
                yield from places(value[key], [*place, key])

    workspace = serialization.unpack(KEPT.read_bytes())
    text, files = serialization.dumps(workspace), {file.digest: file for file in workspace.files}
    for place in places(json.loads(text), []):
        for value in ("x", -7):
            fields = json.loads(text)
            reduce(getitem, place[:-1], fields)[place[-1]] = value
            with suppress(Refusal):
                opened = serialization.loads(json.dumps(fields), files.__getitem__)
                for table in opened.tables:
                    assert link_to(opened.opened(table))


def test_what_does_not_fit_is_refused_and_nothing_is_dropped(monkeypatch):
    monkeypatch.setattr(workspaces, "MAX_KEPT_MEGABYTES", 1)
    tables = [Source(file=Blob(b"x,y\n" + row * 150_000)) for row in (b"1,a\n", b"2,b\n")]
    workspace = Workspace.first("en").opened(WorkspaceTable.of_file("a", tables[0]))
    with pytest.raises(Refusal, match="full"):
        workspace.opened(WorkspaceTable.of_file("b", tables[1]))


def edits(workspace):
    return {text for table in workspace.tables for _, _, text in table.source.edits.cells}


@pytest.mark.parametrize("seed", range(200))
def test_a_merge_keeps_every_edit_that_either_side_made(seed):
    rng, file = random.Random(seed), Blob(b"x,y\n1,a\n2,b\n")

    def worked(workspace, side):
        for i in range(rng.randrange(4)):
            table, text = rng.choice(workspace.tables), f"{side}{i}"
            act = rng.choice(["add", "edit", "edit", "remove"])
            if act == "remove":
                workspace = workspace.without(table.id)
                continue
            if act == "add" or not table.source.file:
                table = WorkspaceTable(text, Source(file=file), text)
            source = replace(
                table.source, edits=table.source.edits.then(Edits(((len(text) + i, 0, text),)))
            )
            workspace = workspace.with_table(replace(table, source=source))
        return workspace

    base = worked(worked(Workspace.first("en"), "a"), "bbbbb")
    mine, theirs = worked(base, "m" * 10), worked(base, "t" * 15)
    merged = merge(base, mine, theirs)
    assert edits(merged) >= (edits(mine) | edits(theirs)) - edits(base)
    assert edits(merged) >= edits(mine) & edits(theirs)
    assert edits(merged) <= edits(mine) | edits(theirs)
    assert serialization.unpack(serialization.pack(merged)) == merged
    assert edits(merge(base, base, theirs)) == edits(theirs)


@pytest.mark.parametrize("seed", range(150))
def test_any_settings_survive_the_link_and_the_workspace_file(seed):
    sample, data, options = any_settings(seed)
    workspace = Workspace.first("en", replace(WorkspaceTable.of_sample(sample), options=options))
    assert serialization.unpack(serialization.pack(workspace)) == workspace
    arrival = open_link(replace(Workspace.first("zh"), screen="use"), link_to(workspace), None)
    found = arrival.workspace.table.options
    assert arrival.notes == [] and found.given().keys() == options.given().keys()
    for method in (options.method, "reduced-error", "cost-complexity"):
        assert found.pruned_by(method).resolve(data) == options.pruned_by(method).resolve(data)
