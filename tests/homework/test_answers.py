"""Marking answer files that the naive learner has written."""

import io
import json
import random
import re
import zipfile
from pathlib import Path

import pytest

from tests.homework.commands import read_csv, run
from tests.homework.students import MEASURES, Solver
from tests.naive import Learner

STORED = Path(__file__).parent / "version_1"


def solver_of(folder, algorithm, id="000"):
    return Solver((folder / "sheets" / f"{id}.html").read_text("utf-8"), algorithm)


@pytest.fixture
def marks(made, tmp_path):
    """Each student's line, once all six have answered by a function of their solver."""

    def mark(answer, algorithm, *more):
        folder = made(algorithm, *more)
        solved = [solver_of(folder, algorithm, f"00{n}") for n in range(6)]
        for n, solver in enumerate(solved):
            (tmp_path / f"{n}.json").write_bytes(solver.answer_file(answer(solver)))
        return read_csv(run("mark", folder, tmp_path).stdout)

    return mark


@pytest.mark.parametrize(
    "inputs", [("id3",), ("c45",), ("cart",), ("cart", "penguins")], ids=" ".join
)
def test_right_answers_get_full_marks(marks, inputs):
    lines = marks(Solver.right, *inputs)
    assert {(x["total"], x["out_of"], x["slips"], x["followed"]) for x in lines} == {
        ("20", "20", "", "")
    }


@pytest.mark.parametrize("algorithm", MEASURES)
def test_guesses_and_blanks_get_nothing(marks, algorithm):
    assert {x["total"] for x in marks(Solver.wrong, algorithm)} == {"0"}
    assert {x["total"] for x in marks(lambda solver: {}, algorithm)} == {"0"}


@pytest.mark.parametrize("entropy", ["0", "1"])
def test_guesses_that_agree_with_each_other_do_not_follow(marks, entropy):
    def guesses(solver):
        if solver.impurity == 1:  # that guess would be right
            return {}
        form = {f"{column}.entropy": entropy for column in range(4)} | {"impurity": entropy}
        return form | {f"{column}.gain": "0" for column in range(4)}

    assert {line["followed"] for line in marks(guesses, "id3")} == {""}


@pytest.mark.parametrize("algorithm", ["id3", "c45"])
def test_the_wrong_logarithm_is_named_and_charged_once(marks, algorithm):
    for line in marks(Solver.with_natural_logarithms, algorithm):
        assert (line["total"], line["impurity"], line["followed"]) == ("19", "0", "gains")
        assert line["slips"] == "Natural log (ln), not log₂"


def test_a_gain_follows_from_a_miscounted_entropy(marks):
    def miscounted(solver):
        after = round(solver.root.candidates[0].measures["entropy"] / 3, 3)
        return solver.right() | {
            "0.entropy": str(after),
            "0.gain": f"{solver.impurity - after:.3f}",
        }

    for line in marks(miscounted, "id3"):
        assert line["gains"] == "5.33"  # eight of nine boxes


def test_scores_follow_from_the_students_own_threshold(marks):
    def worst_cut(solver):
        splits = solver.learner.splits(solver.root.rows, 3)
        return solver.right() | solver.scores(min(splits, key=solver.learner.gain))

    for line in marks(worst_cut, "id3"):
        assert (line["gains"], line["slips"]) == ("5.33", "Not the best threshold or subset")


class WrongAtTheRoot(Learner):
    """Takes the worse of the two features that have two values, and is right from there on."""

    def choose(self, candidates):
        if getattr(self, "has_root", False):
            return super().choose(candidates)
        self.has_root = True
        return min(candidates[1:3], key=self.gain)


def test_under_a_wrong_root_the_rest_follows(marks):
    def answer(solver):
        return solver.right() | solver.uses_of(WrongAtTheRoot(solver.rows, "id3").grow())

    def from_a_miscount(solver):
        column = answer(solver)["winner"]
        scores = {f"{column}.entropy": "0.011", f"{column}.gain": f"{solver.impurity - 0.011:.3f}"}
        return answer(solver) | scores

    for line in marks(answer, "id3"):
        assert (line["winner"], line["prediction"]) == ("0", "1")
        assert 6 < float(line["tree"]) < 8 and "does not win" in line["slips"]
    for line in marks(from_a_miscount, "id3"):
        assert (line["gains"], line["winner"], line["tree"]) == ("5.33", "1", "8")


def test_nothing_follows_from_copied_or_invented_scores(marks):
    def invented(solver, afters):
        form = {"impurity": f"{solver.impurity:.3f}", "winner": solver.wrong()["winner"]}
        for column, after in enumerate(afters):
            form[f"{column}.entropy"] = f"{after:.3f}"
            form[f"{column}.gain"] = f"{solver.impurity - after:.3f}"
        return form

    lines = marks(lambda solver: invented(solver, [solver.impurity] * 4), "id3")
    assert {line["winner"] for line in lines} == {"0"}
    lines = marks(lambda solver: invented(solver, [1.11, 1.22, 1.33, 1.44]), "id3")
    assert {(line["total"], line["followed"]) for line in lines} == {("1", "")}


def test_a_lost_minus_sign_is_charged_once(marks):
    def negated(solver):
        form = solver.right()
        return form | {
            x: f"-{form[x]}" for x in form if x.endswith(("impurity", "entropy", "gain"))
        }

    assert {(x["total"], x["slips"]) for x in marks(negated, "id3")} == {("19", "Wrong sign")}


def test_a_threshold_that_is_left_out_costs_only_its_split(marks):
    expected = []

    def without_thresholds(solver):
        nodes = list(solver.root.walk())
        lost = sum(2 for node in nodes[1:] if node.split and node.split.groups is None)
        expected.append(8 - 8 * lost / sum(2 if node.children else 1 for node in nodes))
        return {x: text for x, text in solver.right().items() if not re.match("tree.*cut", x)}

    lines = marks(without_thresholds, "cart")
    assert [float(line["tree"]) for line in lines] == pytest.approx(expected, abs=0.005)
    assert min(expected) < 8


def test_a_leaf_in_place_of_a_subtree_loses_the_subtree(marks):
    expected = []

    def stump(solver):
        nodes = list(solver.root.walk())
        done = 2 + sum(not child.children for child in solver.root.children)
        expected.append(8 * done / sum(2 if node.children else 1 for node in nodes))
        return solver.with_one_split()

    lines = marks(stump, "cart")
    assert [float(line["tree"]) for line in lines] == pytest.approx(expected, abs=0.005)
    assert {line["slips"] for line in lines} == {"Stopped where a split was due"}


def test_any_text_in_any_box_is_marked(marks):
    draw = random.Random(18)
    texts = [
        "",
        "x",
        "-1",
        "1e99",
        "1/0",
        "0",
        "1",
        "2",
        "45",
        "leaf:9",
        "leaf:1",
        "split:3",
        "split:0:0",
        "split:0:9",
        "split:1:0",
        "split:",
        "=A1",
        "٣",
    ]

    def noise(solver):
        return {box: draw.choice([text, *texts]) for box, text in solver.right().items()}

    for algorithm in [*MEASURES] * 3:
        assert all(0 <= float(line["total"]) <= 20 for line in marks(noise, algorithm))


def test_files_that_are_not_marked_are_named(made, tmp_path):
    folder = made("id3")
    first, second, other = (
        solver_of(folder, "id3"),
        solver_of(folder, "id3", "001"),
        solver_of(made("cart"), "cart", "002"),
    )
    right = first.answer_file(first.right())
    files = {
        "=last.json": b"\xef\xbb\xbf" + right,
        "copy.json": right,
        "draft.json": first.answer_file({"winner": "0"}, saved="2027-03-01T17:00:00+08:00"),
        "blank.json": first.answer_file({}, saved="2027-03-02T10:00:00Z"),
        "cut short.json": right[:-20],
        "empty.json": b"",
        "sheet.html": first.page.encode(),
        "photo.jpg": b"\xff\xd8\xff",
        "last week.json": other.answer_file({}),
        "stranger.json": json.dumps(json.loads(right) | {"student": "999"}).encode(),
        "newer.json": json.dumps(json.loads(right) | {"version": 2}).encode(),
        "broken.zip": b"PK",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    with zipfile.ZipFile(inner := io.BytesIO(), "w") as archive:
        archive.writestr("answers.json", second.answer_file(second.with_natural_logarithms()))
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("Bo_123/work.zip", inner.getvalue())
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        result = run("mark", folder, *files, "all.zip", "lost.json", "--report", "report.html")
    lines = read_csv(result.stdout)
    assert [(x["status"], x["total"]) for x in lines] == [
        ("marked", "20"),
        ("marked", "19"),
        *[("missing", "")] * 4,
    ]
    assert lines[0]["file"] == "'=last.json"
    for note in [
        "copy.json repeats",
        "blank.json is from 000, and has no answers",
        "draft.json has other answers",
        "cut short.json is damaged",
        "empty.json is damaged",
        "sheet.html is a sheet",
        "photo.jpg is not an answer",
        "week.json is from 002, but",
        "999, who is not on",
        "newer.json needs a newer",
        "broken.zip cannot be opened",
        "lost.json cannot be opened",
        "4 students: 002, 003, 004, 005",
        "Natural log",
    ]:
        assert note in result.stderr and note in (tmp_path / "report.html").read_text("utf-8")


def test_marks_never_replace_an_input(made, tmp_path):
    (tmp_path / "a.json").write_text("{}")
    for output in (tmp_path / "a.json", made("id3") / "set.json"):
        assert run("mark", made("id3"), tmp_path / "a.json", "-o", output).exit_code == 2


def test_a_damaged_set_is_refused(made, tmp_path):
    stored = (made("id3") / "set.json").read_text("utf-8")
    for text in (stored[:-9], stored.replace("[[", "[[9,"), stored.replace('"id3"', '"x"')):
        (tmp_path / "set.json").write_text(text, "utf-8")
        assert "damaged" in run("mark", tmp_path).stderr


def test_a_stored_set_and_answer_file_of_version_1_are_marked():
    (line,) = read_csv(run("mark", STORED, STORED / "answers.json").stdout)
    assert (line["id"], line["total"]) == ("1001", "20")
