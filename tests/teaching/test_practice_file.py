"""What a practice file holds, and which trees are refused."""

import base64
import gzip
import json
import re

import pytest

from dtree_core import fit, load
from dtree_core.data.notes import Refusal
from dtree_core.teaching.practice import limits


def recording(content):
    packed = re.search(rb'id="recording">([^<]*)', content)[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def cuts_at_root(content, view):
    return [len(feature["splits"]) for feature in recording(content)[view][0]["features"]]


def test_every_tied_split_is_right_and_the_tree_goes_on_with_one():
    """In Zhou's watermelon 2.0, three features tie at 0.458 under 纹理 = 清晰."""
    nodes = recording(fit("watermelon_2", algorithm="id3", lang="zh").export("practice"))["choose"]
    (node,) = (node for node in nodes if node["name"].endswith("清晰"))
    right = {split["name"] for split in node["splits"] if split["is_right"]}
    assert right == {"根蒂", "脐部", "触感"}
    assert [split["name"] for split in node["splits"] if split["is_taken"]] == ["根蒂"]


def test_the_tree_so_far_does_not_show_the_next_split():
    nodes = recording(fit("play_tennis", algorithm="id3").export("practice"))["choose"]
    for node, feature in zip(nodes, ["Outlook", "Humidity", "Wind"], strict=True):
        assert feature not in json.dumps([node["scenes"], node["tree"]])


def test_with_too_many_thresholds_a_view_has_only_the_best_and_says_so(monkeypatch):
    """The ten points of Li Hang's example have nine thresholds."""
    model, note = fit("regression_10", max_depth=1), b"only at its best threshold"
    whole = model.export("practice")
    assert cuts_at_root(whole, "check") == [9]
    assert note not in whole
    monkeypatch.setattr(limits, "MAX_TO_CHECK", 8)
    shorter = model.export("practice")
    assert (cuts_at_root(shorter, "choose"), cuts_at_root(shorter, "check")) == ([9], [1])
    assert note in shorter


def test_without_rows_it_has_no_row_and_no_single_threshold():
    content = fit("regression_10", max_depth=1).export("practice", rows=False)
    assert cuts_at_root(content, "choose") == cuts_at_root(content, "check") == [1]
    assert not any('class="rows"' in panel for panel in recording(content)["panels"])


def test_a_large_tree_is_refused_with_the_greatest_depth_that_fits(monkeypatch):
    """Play tennis compares 4 features at the root, and 3 at each of two nodes under it."""
    monkeypatch.setattr(limits, "MAX_BEST_SPLITS", 9)
    with pytest.raises(Refusal, match=r"compares 10 features .* depth to 1 or less"):
        fit("play_tennis", algorithm="id3").export("practice")
    assert fit("play_tennis", algorithm="id3", max_depth=1).export("practice")
    monkeypatch.setattr(limits, "MAX_BEST_SPLITS", 3)
    with pytest.raises(Refusal, match="Use fewer features"):
        fit("play_tennis", algorithm="id3").export("practice")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"splits": "oblique"}, "not worked by hand"),
        ({"max_depth": 0}, "root is a leaf"),
        ({"force": ["outlook"]}, "forced splits"),
        ({"member": 1}, "forest's tree"),
    ],
)
def test_a_tree_that_cannot_be_practised_is_refused(options, message):
    with pytest.raises(Refusal, match=message):
        fit("golf_numeric", **options).export("practice")


def test_a_saved_tree_and_a_worksheets_option_are_refused(tmp_path):
    model = fit("play_tennis")
    model.save(tmp_path / "tree.json")
    with pytest.raises(Refusal, match="Give its table instead"):
        load(tmp_path / "tree.json").export("practice")
    with pytest.raises(Refusal, match="blanks has no effect"):
        model.export("practice", blanks=True)
