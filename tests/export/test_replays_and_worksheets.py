"""Replays and worksheets, as files."""

import base64
import gzip
import html
import json
import re

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from dtree_core import Refusal, fit, load
from dtree_core.cli import main

ZHOU = {"algorithm": "id3", "force": ["脐部"], "validation_rows": "4,5,8,9,11-13", "strict": True}
METHODS = [
    ("watermelon_2_missing", {"algorithm": "c45", "prune": "pessimistic"}),
    ("golf_numeric", {"like": "weka"}),
    ("tax_cheat", {"like": "rpart", "min_samples_split": 2, "cp": 0.2, "prune": "pre"}),
    ("regression_10", {"prune": "reduced-error"}),
    ("loan", {"prune": "cost-complexity", "class_weight": "balanced", "criterion": "error"}),
    ("contact_lenses", {"max_leaf_nodes": 4}),
    ("play_tennis", {"max_depth": 0}),
]

SVG_NAMESPACE = "http://www.w3.org/2000/svg"  # a name, which nothing fetches


def text(model, format, **how):
    return model.export(format, **how).decode()


def recording(page):
    packed = re.search(r'id="recording">(.*?)<', page)[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


@pytest.fixture(scope="module")
def noise():
    random = np.random.default_rng(0)
    return pd.DataFrame(random.random((900, 12))).assign(y=random.choice(["a", "b"], 900))


def test_the_largest_textbook_replay_holds_every_threshold_in_under_a_megabyte():
    page = text(fit("watermelon_3", algorithm="c45", prune="pessimistic", lang="zh"), "replay")
    assert len(page.encode()) < 1_000_000
    density = [key for key in recording(page)["frames"] if key.startswith("7.")]
    assert len(density) == 16  # Zhou, section 4.4.1
    assert not re.search(r"https?:|\bsrc=|\bhref=|url\(", page.replace(SVG_NAMESPACE, ""))


@pytest.mark.parametrize("format", ["replay", "worksheet", "markdown"])
def test_no_row_is_left_when_rows_are_left_out(format):
    values = [f"{n}1.0371" for n in range(1, 13)]
    table = pd.DataFrame({"id": [f"Pupil{n}" for n in range(12)], "x": values})
    model = fit(table.assign(y=list("aaabaabbbabb")), validation_rows="4,10")
    for rows in (True, False):
        content = text(model, format, rows=rows)
        if format == "replay":
            assert ("contains rows" in content) == rows
            content = json.dumps(recording(content))
        assert ("Pupil3" in content) == ("Pupil" in content) == rows
        assert bool(re.search(r"\b11\.0371|121\.0371", content)) == rows


@pytest.mark.parametrize("format", ["replay", "worksheet", "markdown"])
def test_fuzzy_sets_quote_no_cell_when_rows_are_left_out(format):
    table = pd.DataFrame({"x": [1, 2, 3, 4.731, 7, 8, 9], "y": list("aaaabbb")})
    model = fit(table, splits="fuzzy", sets="x=4,6", max_depth=1)
    for rows in (True, False):
        content = text(model, format, rows=rows)
        if format == "replay":
            content = json.dumps(recording(content))
        assert ("4.731 is" in content) == ("4.731" in content) == rows


def test_a_long_tree_is_refused_with_a_depth_that_fits(noise):
    with pytest.raises(Refusal, match=r"a replay holds 1,500"):
        fit(noise).export("replay")
    with pytest.raises(Refusal, match=r"a worksheet holds 400") as refusal:
        fit(noise).export("markdown")
    model = fit(noise, max_depth=(depth := refusal.value.note.args["depth"]))
    sheet = text(model, "markdown", rows=False)
    assert f"The depth is limited to {depth}." in sheet
    assert f"It gets {(model.predict(noise) == noise.y).sum()} of the 900" in sheet


def test_a_file_says_what_it_does_not_hold(noise):
    model = fit(noise, max_depth=1)
    assert "limited to 1" in (page := text(model, "replay")) and "too many thresholds" in page
    assert "Not printed" in text(model, "worksheet")


def test_markdown_has_mitchells_working_in_latex():
    sheet = text(fit("play_tennis", algorithm="id3"), "markdown")
    for expected in [
        r"| D14 | Rain | Mild | High | Strong | No |",
        r"$\mathrm{Entropy}(S) = - \frac{5}{14} \log_2 \frac{5}{14} - \frac{9}{14} \log_2 \frac{9}{14} = \mathbf{0.940}$",  # noqa: E501
        r"$\frac{8}{14} \times 0.811 + \frac{6}{14} \times 1.000 = 0.892$",
        r"$\mathrm{Gain}(S, A) = 0.940 - 0.892 = \mathbf{0.048}$",
    ]:
        assert expected in sheet


def test_a_worksheet_has_zhous_verdicts_and_li_hangs_cuts():
    sheet = text(fit("watermelon_2", **ZHOU), "markdown")
    assert re.findall(r"\*\*(Cut|Keep)", sheet) == ["Cut", "Keep", "Cut", "Keep", "Keep"]
    sheet = text(fit("regression_10"), "markdown")
    assert "| 22.648 | 17.702 | 12.193 | 7.379 | 3.359 | 5.074 |" in sheet


@pytest.mark.parametrize(("sample", "options"), METHODS)
def test_blanks_keep_formulas_and_no_answer(sample, options):
    model = fit(sample, **options)
    solution, blanks = (text(model, "markdown", blanks=blanks) for blanks in (False, True))
    solved, open_ = (re.findall(r"\$(.*)\$", sheet) for sheet in (solution, blanks))
    assert len(solved) >= len(open_) > 0
    assert all(formula.isascii() for formula in solved + open_)
    constants = r"\\log_2|[_^]\{\d\}|\^2|\{00\}|= 1 -|1 \+ z|[24]N"
    assert [f for f in open_ if re.search(r"\d", re.sub(constants, "", f))] == []
    assert not re.search(r"Split on|This is a leaf|Rule:|It gets|Cut:|Keep:", blanks)
    assert f": {model.n_leaves} leaves, depth" in solution or model.n_leaves == 1


def test_blanks_do_not_show_which_split_won():
    """Under the root, the sheet is the same whichever feature the root splits on."""
    sheets = [
        text(fit("play_tennis", algorithm="id3", max_depth=2, force=force), "markdown", blanks=True)
        for force in (["Outlook"], ["Humidity"])
    ]
    outlook, humidity = (sheet[sheet.index("## A further split") :] for sheet in sheets)
    assert outlook == humidity and not re.search(r"D\d|Sunny|High", outlook)
    sunny, overcast = (re.search(f"- {x}: (.*)", sheets[0])[1] for x in ("Sunny", "Overcast"))
    assert sunny.partition("=")[2] == overcast.partition("=")[2]  # though only one is pure


def test_an_exercises_worksheet_and_key_bear_its_number():
    for blanks in (True, False):
        assert text(fit("exercise-42"), "markdown", blanks=blanks).startswith("# Exercise 42 · ")


def test_a_users_text_stays_text():
    name, value = "</script><b>$x$", "1. [a](b)|*c*"
    model = fit(pd.DataFrame({name: [value, "d"] * 2, f"{name}y": [value, "e"] * 2}))
    for page in (text(model, "replay"), text(model, "worksheet")):
        assert name not in page and html.escape(name) in page
    sheet = re.sub(r"(?m)^    .*", "", text(model, "markdown"))  # but for the indented code
    assert r"\</script\>\<b\>\$x\$" in sheet and r"- 1\. &#91;a&#93;(b)\|\*c\*: $" in sheet
    assert name not in sheet and value not in sheet


def test_the_command_writes_each_kind(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, ["export", "play_tennis", "--format", *arguments])

    assert run("replay", "--no-rows", "-o", str(tmp_path / "r.html")).exit_code == 0
    assert "rows are left out" in (tmp_path / "r.html").read_text("utf-8")
    assert "请填空" in run("worksheet", "--blanks", "--lang", "zh").stdout
    assert "blanks has no effect on svg" in run("svg", "--blanks").stderr


def test_a_saved_tree_has_no_steps(tmp_path):
    fit("play_tennis").save(tmp_path / "tree.json")
    with pytest.raises(Refusal, match="Give its table"):
        load(tmp_path / "tree.json").export("replay")
