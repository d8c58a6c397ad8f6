"""The `dtree` command."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from click.testing import CliRunner
from pytest import approx

from dtree_core.cli import main

ROOT = Path(__file__).parents[1]
COMMAND = ["-m", "dtree_core.cli"]


def run(line, *more):
    return CliRunner().invoke(main, [*line.split(), *map(str, more)], catch_exceptions=False)


def output(line):
    result = run(line)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def column(sample, name):
    lines = (ROOT / "datasets" / f"{sample}.csv").read_text("utf-8").splitlines()
    return [row[name] for row in csv.DictReader(lines)]


def test_inspect_says_how_the_table_was_read_and_sends_notes_to_standard_error():
    result = run("inspect play_tennis --json")
    assert json.loads(result.stdout) == {
        "rows": 14,
        "columns": ["Day", "Outlook", "Temperature", "Humidity", "Wind", "PlayTennis"],
        "numeric": [],
        "missing": {},
        "classes": {"No": 5, "Yes": 9},
        "off": ["Day"],
        "notes": result.stderr.splitlines(),
    }
    assert "Day" in result.stderr


def test_inspect_follows_the_reading_options():
    read = json.loads(output("inspect watermelon_3 --json --target 触感 --categorical 密度"))
    assert (read["numeric"], read["classes"]) == (["含糖率"], {"硬滑": 12, "软粘": 5})
    assert json.loads(output("inspect watermelon_2_missing --json"))["missing"]["色泽"] == 3


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        ("inspect play_tennis", ["14 rows", "Sunny, Overcast, Rain", "5 No, 9 Yes"]),
        ("steps play_tennis --algorithm id3", ["[0]", "0.940", "0.247", "Split on Outlook"]),
        ("steps watermelon_2 --algorithm id3 --lang zh", ["信息增益", "0.381"]),
        ("steps study_hours --detail threshold", ["[1.0]", "≤ 1.5", "[1.4]", "≤ 5.5"]),
        ("fit play_tennis --algorithm id3", ["Outlook = Overcast [0, 4] → Yes", "5 leaves"]),
    ],
)
def test_output_for_people_has_the_books_figures(line, parts):
    text = output(line)
    assert [part for part in parts if part not in text] == []


def test_steps_prints_one_json_step_a_line():
    trace = list(map(json.loads, output("steps play_tennis --algorithm id3 --json").splitlines()))
    assert [step["step"] for step in trace] == list(range(len(trace)))
    assert all({"kind", "node"} <= set(step) for step in trace)
    outlook = {"kind": "candidate", "node": 0, "column": "Outlook", "threshold": None}
    outlook |= {"entropy": 0.693536, "gini": 0.342857, "gain": 0.24675, "gini_gain": 0.116327}
    outlook |= {"split_info": 1.577406, "gain_ratio": 0.156428}
    assert {name: trace[1][name] for name in outlook} == approx(outlook, abs=1e-6)


@pytest.mark.parametrize(
    ("line", "nodes", "leaves", "root"),
    [
        ("watermelon_2 --algorithm id3", 14, 9, ("纹理", None)),
        ("watermelon_2 --algorithm id3 --order level --like textbook", 14, 9, ("纹理", None)),
        ("watermelon_2 --algorithm id3 --categorical 编号", 18, 17, ("编号", None)),
        ("watermelon_2 --algorithm id3 --ignore 纹理 --max-depth 1", 4, 3, ("脐部", None)),
        (
            "watermelon_3 --algorithm id3 --criterion gain-ratio --max-depth 1",
            3,
            2,
            ("含糖率", 0.126),
        ),
        ("loan", 5, 3, ("有自己的房子", None)),
        ("loan --min-samples-split 10", 3, 2, ("有自己的房子", None)),
        ("loan --ccp-alpha 0.3", 1, 1, (None, None)),
        ("regression_10 --min-samples-leaf 5", 3, 2, ("x", 5.5)),
        ("regression_10 --max-leaf-nodes 3", 5, 3, ("x", 5.5)),
    ],
)
def test_fit_follows_its_options(line, nodes, leaves, root):
    tree = json.loads(output(f"fit {line} --json"))
    assert (tree["nodes"], tree["leaves"]) == (nodes, leaves)
    assert (tree["root"]["column"], tree["root"]["threshold"]) == root


@pytest.mark.parametrize(
    ("line", "predictions"),
    [
        ("watermelon_2", column("watermelon_2", "好瓜")),
        ("regression_10 --max-depth 1", approx([5.06] * 5 + [8.176] * 5)),
        ("regression_10 --task classification", column("regression_10", "y")),
    ],
)
def test_fit_predicts_each_row_with_labels_as_shown(line, predictions):
    assert json.loads(output(f"fit {line} --json"))["predictions"] == predictions


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("inspect no_such_table", "no_such_table"),
        ("inspect loan --target Rainfall", "Rainfall"),
        ("inspect loan --task ranking", "ranking"),
        ("steps loan --algorithm c50", "c50"),
        ("steps loan --detail all --json", "all"),
        ("steps regression_10 --task regression --criterion gini", "gini"),
        ("fit loan --criterion squared-error", "squared-error"),
        ("fit loan --max-depth -1 --json", "-1"),
        ("fit loan --ccp-alpha nan", "nan"),
        ("fit loan --ignore 类别", "类别"),
    ],
)
def test_a_refusal_is_one_message_on_standard_error_with_status_2(line, named, lang):
    result = run(line, "--lang", lang)
    assert (result.exit_code, result.stdout) == (2, "")
    (message,) = result.stderr.splitlines()
    assert named in message


@pytest.mark.parametrize("command", ["inspect", "steps", "fit"])
@pytest.mark.parametrize("content", [b"", b"a,b\n", b"%PDF-1.7\n", None], ids=str)
def test_a_file_that_is_no_table_is_refused(command, content, tmp_path):
    path = tmp_path / "table.csv"
    path.mkdir() if content is None else path.write_bytes(content)
    result = run(command, path)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)


def test_help_loads_no_large_library():
    arguments = [sys.executable, "-X", "importtime", *COMMAND, "--help"]
    result = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "inspect" in result.stdout
    assert "click" in loaded
    assert not loaded & {"streamlit", "pandas", "sklearn"}


def test_a_closed_pipe_is_quiet():
    arguments = [sys.executable, *COMMAND, "steps", "iris", "--detail", "threshold"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(arguments, cwd=ROOT, **pipes) as process:
        assert process.stdout.readline().startswith(b"[0]")
        process.stdout.close()
        assert process.stderr.read() == b""


def in_process(line, stdout):
    command = [sys.executable, *COMMAND, *line.split()]
    return subprocess.run(
        command, cwd=ROOT, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8"
    )


PRINTING = ["fit iris", "steps iris", "inspect iris", "export iris --format dot", "--help"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/full")
@pytest.mark.parametrize("line", [*PRINTING, "fit iris --lang zh"])
def test_a_full_disk_is_one_line_and_a_failure(line):
    with Path("/dev/full").open("wb") as full:
        result = in_process(line, full)
    [message] = result.stderr.splitlines()
    assert ("无法写入" if "zh" in line else "could not be written") in message
    assert result.returncode == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no /dev/stdout")
@pytest.mark.parametrize("line", [*PRINTING, "fit iris -o /dev/stdout"])
def test_a_closed_pipe_is_silent(line):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        assert in_process(line, pipe).stderr == ""


@pytest.mark.parametrize("command", ["fit", "export --format dot"])
@pytest.mark.parametrize("name", ["nosuch/m.json", "nosuch/", ".", "locked/m.json", "table.csv"])
def test_a_bad_output_path_is_refused_before_any_reading(command, name, tmp_path, monkeypatch):
    (table := tmp_path / "table.csv").touch()  # if it were read, it would be refused as empty
    (locked := tmp_path / "locked").mkdir(0o555)
    if name.startswith("locked") and os.access(locked, os.W_OK):  # root may write anywhere
        monkeypatch.setattr(Path, "touch", Mock(side_effect=PermissionError(13, "Denied")))
    result = run(command, table, "-o", f"{tmp_path}/{name}")
    assert result.exit_code == 2
    assert ("is the input" if name == "table.csv" else "could not be written") in result.stderr
    assert sorted(tmp_path.rglob("*")) == [locked, table]


def test_printing_a_samples_tree_loads_no_library_that_it_does_not_use():
    arguments = [sys.executable, "-X", "importtime", *COMMAND, "fit", "play_tennis"]
    result = subprocess.run(arguments, cwd=ROOT, capture_output=True, encoding="utf-8", check=True)
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "pandas" in loaded
    heavy = {"chardet", "clevercsv", "jinja2", "plotly", "graphviz"}
    heavy |= {"pygraphviz", "sklearn", "scipy", "numba", "joblib", "streamlit", "dtree_core.draw"}
    assert not loaded & heavy
