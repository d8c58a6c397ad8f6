"""What `Model.show` puts in a cell. tests/programs/test_jupyter.py runs it in JupyterLab."""

import base64
import gzip
import html
import json
import re

import pandas as pd
import pytest

from dtree_core import fit, load, steps
from dtree_core.export import notebook


def shown(model, **options):
    """The page in the frame, and its recorded frames."""
    frame = model.show(**options)._repr_html_()
    page = html.unescape(re.fullmatch(r'<iframe [^<>]*srcdoc="([^"<>]*)"></iframe>\s*', frame)[1])
    packed = re.search(r'id="recording">([^<]*)<', page)[1]
    return page, json.loads(gzip.decompress(base64.b64decode(packed)))


def test_a_small_tree_has_every_step_and_so_has_one_saved_with_its_table(tmp_path):
    model = fit("play_tennis", algorithm="id3")
    model.save(tmp_path / "tree.json", with_table=True)
    numbers = [str(step.step) for step in steps("play_tennis", algorithm="id3")]
    for each in (model, load(tmp_path / "tree.json")):
        assert list(shown(each)[1]["frames"]) == numbers


def test_a_large_tree_has_its_top_and_its_end(monkeypatch):
    monkeypatch.setattr(notebook, "MAX_FRAMES", 12)
    page, recording = shown(fit("iris"))
    every = list(steps("iris"))
    root = [str(step.step) for step in every if step.node == 0]
    assert set(root) <= set(recording["frames"]) and len(recording["frames"]) <= 12
    assert f"{len(recording['frames'])} of {len(every)} steps" in page


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("ensemble", [None, "forest", "boosting"])
def test_a_model_without_steps_shows_its_rules(ensemble, lang, tmp_path):
    model = fit("play_tennis", lang=lang, ensemble=ensemble, trees=2 if ensemble else None)
    model.save(tmp_path / "tree.json")
    for each in (model, load(tmp_path / "tree.json", lang))[not ensemble :]:
        assert len(shown(each)[1]["frames"]) == len(each.trees[0].rules())


@pytest.mark.parametrize("options", [{}, {"ensemble": "forest", "trees": 1}])
def test_rows_can_be_left_out(options):
    model = fit("play_tennis", **options)
    assert re.search(r"\bD1\d\b", str(shown(model)[1]["contents"]))
    assert not re.search(r"\bD1\d\b", str(shown(model, rows=False)[1]["contents"]))


def test_names_stay_text():
    page, _ = shown(fit(pd.DataFrame({"a": list("xxyy"), '"><i>y': list("ppqq")})))
    assert "<i>y" not in page
