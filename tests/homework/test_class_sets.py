"""Class sets, their keys and their quizzes, against the naive learner."""

import html
import json
import re
import zipfile
from xml.etree import ElementTree

import pandas as pd
import pytest

from dtree_core import Refusal, fit
from dtree_core.homework.roster import read_roster
from tests.homework.commands import read_csv, run
from tests.homework.students import MEASURES, Solver, tables

SETS = [("id3",), ("c45",), ("cart",), ("id3", "titanic"), ("cart", "penguins")]
each_set = pytest.mark.parametrize("inputs", SETS, ids=" ".join)


def solvers(folder, algorithm):
    return {
        path.stem: Solver(path.read_text("utf-8"), algorithm)
        for path in sorted((folder / "sheets").iterdir())
    }


@each_set
def test_keys_are_the_naive_learners(made, inputs):
    folder, algorithm = made(*inputs), inputs[0]
    lines, solved = read_csv((folder / "key.csv").read_text("utf-8")), solvers(folder, algorithm)
    assert [line["id"] for line in lines] == list(solved) == [f"00{n}" for n in range(6)]
    for line, solver in zip(lines, solved.values(), strict=True):
        assert line["root"] == solver.names[solver.root.split.column]
        assert int(line["splits"]) == sum(bool(node.children) for node in solver.root.walk())
        assert float(line["impurity"]) == pytest.approx(solver.impurity, abs=1e-6)
        assert len(solver.root.candidates) == len(solver.names)
        for split in solver.root.candidates:
            for measure in MEASURES[algorithm]:
                given = float(line[f"{measure}({solver.names[split.column]})"])
                assert given == pytest.approx(float(split.measures[measure]), abs=1e-6)
        assert line["prediction"] == solver.label(solver.path(solver.new_row)[-1])
        kept, cut = solver.errors()
        assert (int(line["errors_kept"]), int(line["errors_cut"])) == (kept, cut)
        assert kept != cut and line["verdict"] == ("cut" if cut < kept else "keep")
        key = (folder / "keys" / f"{line['id']}.html").read_text("utf-8")
        assert f"Key for {line['id']}" in key and f"{kept} with the split, {cut} with the" in key
        table = folder / "tables" / f"{line['id']}.csv"
        assert fit(table, algorithm=algorithm).n_leaves == int(line["leaves"])


@each_set
def test_tables_differ_but_are_alike_in_difficulty(made, inputs):
    solved = solvers(made(*inputs), inputs[0]).values()
    assert len({tuple(sorted(solver.rows)) for solver in solved}) == len(solved)
    shapes = set()
    for solver in solved:
        learner, splits = solver.learner, [node for node in solver.root.walk() if node.children]
        shapes.add((len(solver.rows), tuple(solver.names), len(splits)))
        for node in splits:
            rivals = learner.splits(node.rows, node.split.column)
            if inputs[0] != "c45":
                rivals += [split for split in node.candidates if split.column != node.split.column]
            gains = sorted(map(learner.gain, rivals))
            assert len(gains) == 1 or gains[-1] - gains[-2] >= 0.005
    assert len(shapes) == 1


def test_rows_come_whole_from_the_teachers_table(made):
    titanic = pd.read_csv("datasets/titanic.csv")
    for path in (made("id3", "titanic") / "tables").iterdir():
        own = pd.read_csv(path)
        known = set(titanic[own.columns].round(6).itertuples(index=False))
        assert set(own.round(6).itertuples(index=False)) <= known


def test_sheets_differ_only_in_their_rows_and_student(made):
    """So nothing in a sheet can depend on its answers."""
    forms = set()
    for path in (made("cart") / "sheets").iterdir():
        page = re.sub(r'<table class="rows".*?</table>', "", path.read_text("utf-8"), flags=re.S)
        page = re.sub(r'\b[0-9a-f]{12}\b|content: ".*?"', "", page)
        forms.add(re.sub(rf"\b{path.stem}\b", "", page.replace("#000", "")))
    assert len(forms) == 1


def test_the_same_inputs_give_the_same_files_and_late_students_change_none(made, tmp_path):
    first, roster = made("id3"), tmp_path / "roster.csv"
    arguments = ["homework", "--roster", roster, "--algorithm", "id3", "-o", tmp_path]
    roster.write_bytes((first / "roster.csv").read_bytes())
    assert run(*arguments).exit_code == 0
    for path in first.rglob("*.*"):
        assert path.read_bytes() == (tmp_path / path.relative_to(first)).read_bytes(), path
    roster.write_text(roster.read_text() + "\nCS/24/7")
    assert run(*arguments).exit_code == 0
    assert (tmp_path / "sheets/CS_24_7.html").exists()
    assert (tmp_path / "sheets/005.html").read_bytes() == (first / "sheets/005.html").read_bytes()
    stored = (tmp_path / "set.json").read_bytes()
    assert "could no longer be marked" in run(*arguments, "--seed", "2").stderr
    assert (tmp_path / "set.json").read_bytes() == stored


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["diabetes"], "is a number"),
        (["study_sleep"], "7 complete rows"),
        (
            ["iris", "--ignore", "sepal_width", "--features", "3", "--splits", "6"],
            "too many or too few splits",
        ),
        (["iris", "--features", "5"], "has 4 features"),
        (["--questions", "gain"], "gains"),
        (["--questions", "tree=0"], "at least one question"),
        (["--rows", "30"], "from 8 to 20"),
        (["--target", "x"], "none was given"),
    ],
    ids=str,
)
def test_a_set_that_cannot_be_made_says_why(tmp_path, arguments, cause):
    (tmp_path / "roster.csv").write_text("ID\n1\n2")
    result = run(
        "homework", *arguments, "--roster", tmp_path / "roster.csv", "-o", tmp_path / "set"
    )
    assert result.exit_code == 2 and cause in result.stderr
    assert not (tmp_path / "set").exists()


@pytest.mark.parametrize(
    ("content", "students"),
    [
        (b"007\n008\n", [("007", ""), ("008", "")]),
        (b"S01,Ann Lee\nS02,Bo\nS03,Cy\n", [("S01", ""), ("S02", ""), ("S03", "")]),
        (b"asmith\nbjones\ncwu", [("asmith", ""), ("bjones", ""), ("cwu", "")]),
        (b"Username\nbjones\ncwu", [("bjones", ""), ("cwu", "")]),
        (b"Student,ID,Quiz\nPoints Possible,,5\nAnn,71,4\nBo,72,3", [("71", "Ann"), ("72", "Bo")]),
        ("序号,学号,姓 名\n1,07,张\n2,09,李\n合计：2人,,".encode(), [("07", "张"), ("09", "李")]),
        (b"Student ID\nA 1\nA 2\n", [("A 1", ""), ("A 2", "")]),
        (b"ID;First name;Last name\n1;Ann;Lee\n2;Bo;Xi", [("1", "Ann Lee"), ("2", "Bo Xi")]),
        ("三班名单\n学号,姓名\n01,张三\n02,李四\n".encode("gbk"), [("01", "张三"), ("02", "李四")]),
    ],
)
def test_rosters_as_people_save_them(content, students):
    assert read_roster(content, "zh").students == students


@pytest.mark.parametrize("content", [b"ID\na1\nA1", b"ID\na/1\na_1", b"ID,Name\n1,x\n,y", b""])
def test_a_roster_with_a_repeated_or_missing_id_is_refused(content):
    with pytest.raises(Refusal, match="roster"):
        read_roster(content, "en")


def moodle_gaps(text):
    """Each gap's weight and answers, by the grammar in Moodle's "Embedded Answers" page."""
    for weight, kind, body in re.findall(r"\{(\d*):([A-Z_]+):(.*?)\}", text):
        assert kind in ("NUMERICAL", "MULTICHOICE_V")
        parts = [
            re.fullmatch(r"(=|%0%)(.+?)(?:(?<!&)(?<!&amp;)#(.*))?", x) for x in body.split("~")
        ]
        yield int(weight), [(x[1] == "=", html.unescape(x[2]), x[3]) for x in parts]


def expected_items(solver):
    """A number, or the text of a choice, for each item of a quiz."""
    deciding = MEASURES[solver.algorithm][-1]
    longest = max(map(solver.path, solver.rows), key=len)
    kept, cut = solver.errors()
    return [
        solver.impurity,
        *(float(split.measures[deciding]) for split in solver.root.candidates),
        solver.names[solver.root.split.column],
        sum(not node.children for node in solver.root.walk()),
        solver.names[longest[-2].split.column],
        solver.label(solver.path(solver.new_row)[-1]),
        "Pruned" if cut < kept else "Kept",
    ]


@pytest.mark.parametrize("algorithm", MEASURES)
def test_moodle_has_the_answers_the_marks_and_the_slips(made, algorithm):
    category, *questions = ElementTree.parse(made(algorithm) / "moodle.xml").getroot()
    assert category.get("type") == "category" and len(questions) == 6
    for question in questions:
        solver = Solver(text := question.findtext("questiontext/text"), algorithm)
        gaps = list(moodle_gaps(text))
        assert [weight / 2 for weight, _ in gaps] == [1, 1.5, 1.5, 1.5, 1.5, 1, 4, 4, 1, 3]
        for (_, answers), expected in zip(gaps, expected_items(solver), strict=True):
            (right,) = (answer for is_right, answer, _ in answers if is_right)
            if isinstance(expected, str):
                assert right == expected
            else:
                value, tolerance = map(float, right.split(":"))
                assert value == pytest.approx(expected, abs=1e-6) and 0.001 <= tolerance <= 0.1
        if algorithm == "id3":
            (slip,) = (x for _, x, feedback in gaps[0][1] if "natural logarithm" in feedback)
            assert float(slip.split(":")[0]) == pytest.approx(solver.impurity * 0.693147, abs=1e-5)


def canvas_quiz(folder):
    with zipfile.ZipFile(folder / "canvas.zip") as archive:
        manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
        file = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file")
        return ElementTree.fromstring(archive.read(file.get("href")))


def test_canvas_has_a_group_for_each_item_with_a_question_from_each_sheet(made):
    solved = solvers(made("c45"), "c45").values()
    groups = canvas_quiz(made("c45")).findall(".//{*}section/{*}section")
    assert sum(float(group.findtext(".//{*}points_per_item")) for group in groups) == 20
    for group, answers in zip(groups, zip(*map(expected_items, solved), strict=True), strict=True):
        assert group.findtext(".//{*}selection_number") == "1"
        for item, solver, expected in zip(group.findall("{*}item"), solved, answers, strict=True):
            assert tables(item.findtext(".//{*}mattext"))[0] == tables(solver.page)[0]
            right = item.find(".//{*}respcondition[{*}setvar]")
            if isinstance(expected, str):
                label = item.find(
                    f".//{{*}}response_label[@ident='{right.findtext('.//{*}varequal')}']"
                )
                assert label.findtext(".//{*}mattext") == f"<p>{expected}</p>"
            else:
                low, high = (float(right.findtext(f".//{{*}}{x}")) for x in ("vargte", "varlte"))
                assert low < round(expected, 3) < high <= low + 0.21


def test_a_users_text_stays_text_in_every_file(tmp_path):
    name, value, student = "</script><b>{1:SA:=x}~#", "=$a$ *b* ![c](d) `e` }", "=cmd|'x'!A1"
    table = pd.read_csv("datasets/titanic.csv").rename(columns={"sex": name}).replace("male", value)
    table.replace("yes", value).to_csv(tmp_path / "table.csv", index=False)
    (tmp_path / "roster.csv").write_text(f"ID,Name\n{student},<i>x\n2,y")
    result = run(
        "homework", tmp_path / "table.csv", "--roster", tmp_path / "roster.csv", "-o", tmp_path
    )
    assert result.exit_code == 0, result.output
    for path in tmp_path.rglob("*.html"):
        assert not re.search("</script><b>|<i>x", path.read_text("utf-8"))
    assert read_csv((tmp_path / "key.csv").read_text("utf-8"))[0]["id"] == f"'{student}"
    text = ElementTree.parse(tmp_path / "moodle.xml").findtext(".//questiontext/text")
    choices = [html.unescape(x) for _, answers in moodle_gaps(text) for _, x, _ in answers]
    assert len(list(moodle_gaps(text))) == 9 and {name, value} <= set(choices)
    for page in (text, canvas_quiz(tmp_path).findtext(".//{*}item//{*}mattext")):
        header, *rows = tables(page)[0]
        assert name in header and any(value in row for row in rows)
    assert json.loads((tmp_path / "set.json").read_bytes())["students"][0]["id"] == student
