"""What is predicted, and from which columns, when the user says nothing."""

import random
from dataclasses import replace

import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.model_selection import StratifiedKFold

from dtree_core import Refusal, fit, load, read_table
from dtree_core.cli import main
from dtree_core.data.editing import Edits
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.preprocessing.target import guess_target
from dtree_core.data.samples import samples
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.source import Source
from tests.data.passengers import HAND_PICKED, passengers

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def why_off(cells, name="x"):
    frame = pd.DataFrame({name: list(map(str, cells))})
    frame = frame.assign(other="same", y=["ab"[i % 2] for i in range(len(cells))])
    return prepare(read_table(frame)).off.get(name)


@pytest.mark.parametrize("seed", range(5))
def test_a_table_shaped_like_kaggles_needs_no_choice_but_the_target(seed):
    table = read_table(passengers(seed).to_csv(index=False).encode())
    assert guess_target(table) == ("Survived", "name")
    assert list(prepare(table, target="Survived").off) == ["PassengerId", "Name", "Ticket", "Cabin"]


def test_its_pruned_tree_is_within_two_points_of_one_with_hand_picked_columns():
    frame = passengers(0)

    def accuracy(columns):
        right = 0
        for train, test in StratifiedKFold(3).split(frame, frame.Survived):
            rows = frame.iloc[train][columns].to_csv(index=False).encode()
            tree = fit(rows, target="Survived", prune="cost-complexity", folds=5)
            right += (tree.predict(frame.iloc[test]).astype(int) == frame.Survived.iloc[test]).sum()
        return right / len(frame)

    baseline = frame.Survived.value_counts(normalize=True).max()
    assert accuracy(list(frame)) >= accuracy(HAND_PICKED) - 0.02 > baseline + 0.1


RANDOM = random.Random(0)
WORDS = ["the", "seat", "was", "far", "too", "cold", "and", "late", "but", "staff", "helped"]


@pytest.mark.parametrize(
    ("cells", "name", "reason"),
    [
        ([f"T-{i // 2}" for i in range(100)], "x", "near_id"),
        ([f"{i:05}" for i in range(8)], "x", "id"),
        (["none"] * 140 + [" ".join(RANDOM.sample(WORDS, 6)) for _ in range(60)], "x", "text"),
        ([f"第{i}位顾客说这家店的服务很周到" for i in range(40)], "x", "text"),
        ([1, 2, 3, 4, 5, 6, 7, 8, 8, 10], "Tid", "id"),
        (["D1", "D2", "D3", "D3", "D5"], "編號", "id"),
        (range(101, 131), "empid", "id"),
        ([20240301, 20240301, 20240415], "order date", "date"),
        (["Thursday, March 07, 2024"] * 3, "x", "date"),
        (["7th March 2024", "Mar-24", "2024-03", "2024年3月7日 星期四"], "x", "date"),
        (["Thu, 07 Mar 2024 10:00:00 GMT"] * 3, "x", "date"),
        ([*range(1000, 1030), "PC 1759", "A/5 2117", "STON/O2. 3101", "PC 1760"], "x", "id"),
        ([13800000000 + 7919 * i for i in range(40)], "contact", "id"),
        ([4021, 977, 15003], "QQ号", "id"),
        # Real features.
        ([f"town {i % 30}" for i in range(300)], "x", None),
        ([f"v{i % 12}" for i in range(24)], "x", None),
        (["Mon", "Tue", "May", "Mon"], "x", None),
        ([RANDOM.randrange(9999) for _ in range(50)], "bid", None),
        ([i % 4 for i in range(50)], "store_id", None),
        ([*range(80), *["refused"] * 20], "x", None),
    ],
)
def test_ids_near_ids_free_text_and_dates_start_switched_off(cells, name, reason):
    assert why_off(cells, name) == reason


def test_no_sample_has_a_column_switched_off_but_its_row_names():
    for sample in samples().values():
        assert set(prepare(sample.table()).off.values()) <= {"id"}, sample.name


def test_tans_loan_table_gives_the_books_tree():
    """Tan, Steinbach and Kumar, figure 4.6: the best cut of income is between 95K and 100K."""
    rows = b"""Tid\tHome Owner\tMarital Status\tAnnual Income\tDefaulted
        1\tYes\tSingle\t125K\tNo\n2\tNo\tMarried\t100K\tNo\n3\tNo\tSingle\t70K\tNo
        4\tYes\tMarried\t120K\tNo\n5\tNo\tDivorced\t95K\tYes\n6\tNo\tMarried\t60K\tNo
        7\tYes\tDivorced\t220K\tNo\n8\tNo\tSingle\t85K\tYes\n9\tNo\tMarried\t75K\tNo
        10\tNo\tSingle\t90K\tYes"""
    assert fit(rows).columns == ("Home Owner", "Marital Status", "Annual Income")
    assert fit(rows).predict(rows).tolist() == fit("tax_cheat").predict("tax_cheat").tolist()
    assert fit(rows).n_nodes == fit("tax_cheat").n_nodes
    assert fit(rows, force="Annual Income").tree.root.split.threshold == 97.5


@pytest.mark.parametrize(
    ("header", "guess"),
    [
        ("class,Survived,z", ("Survived", "name")),
        ("a,是否购买,z", ("是否购买", "name")),
        ("考试结果,是否兼职,z", ("考试结果", "name")),
        ("a,b,z", ("b", "few")),
        ("x,y,z", ("y", "few")),
    ],
)
def test_the_target_is_guessed_by_name_and_then_by_few_values(header, guess):
    rows = "".join(f"\n{i % 3},{i % 2},{i * 1.5}" for i in range(30))
    assert guess_target(read_table((header + rows).encode())) == guess


def test_failing_those_it_is_the_last_column_that_is_not_a_date():
    rows = "".join(f"\n{i * 1.5},{i * 2.5},2024-03-0{i % 3 + 1}" for i in range(30))
    assert guess_target(read_table(f"a,b,when{rows}".encode())) == ("b", "last")


def test_a_command_says_that_it_took_the_last_column(tmp_path):
    passengers(0).to_csv(path := tmp_path / "passengers.csv", index=False)
    said = CliRunner().invoke(main, ["fit", str(path), "--max-depth=1"]).stderr.splitlines()[0]
    assert "last column, “Embarked”" in said and "“Survived”" in said
    chosen = CliRunner().invoke(main, ["inspect", str(path), "--target=Survived"])
    assert "last column" not in chosen.stderr


VISITS = b"""name,sky,wind,went,day
Ann,sun,low,yes,2024-03-01\nBo,rain,low,no,2024-03-02\nCy,sun,high,yes,2024-03-03
Di,rain,high,no,2024-03-04\n"""


def features(source):
    return [column.name for column in source.read("en")[1].features]


def test_a_date_that_was_the_target_stays_off():
    source = Source(file=Blob(VISITS), columns=(1, 3))
    assert features(source.with_target(3, *source.read("en"))) == ["sky"]


def test_an_id_stays_off_when_it_is_edited_to_equal_another():
    source = Source(file=Blob(VISITS), target=3)
    table, data = source.read("en")
    source = replace(source.editable(table, data), edits=Edits(((3, 0, "Ann"), (3, 4, "soon"))))
    assert features(source) == ["sky", "wind"]
    assert features(source.with_target(2, *source.read("en"))) == ["sky", "went"]
    assert features(replace(source, columns=(0, 1))) == ["name", "sky"]


MARKS = b"hours,mark\n1,35\n2,48.5\n3,50\n4,61\n5,\n6,90\n"


def test_a_numeric_target_becomes_two_classes_at_a_threshold(tmp_path):
    tree = fit(MARKS, class_threshold=50, class_names={"> 50": "pass"})
    assert tree.predict(MARKS).tolist() == ["≤ 50"] * 3 + ["pass"] * 3
    tree.save(tmp_path / "tree.json", with_table=True)
    for each in (tree, load(tmp_path / "tree.json")):
        assert each.evaluate(b"hours,mark\n1,50\n9,50.5\n9,12\n")["accuracy"] == 2 / 3
        assert each.evaluate(b"hours,mark\n1,pass\n9,pass\n")["accuracy"] == 1 / 2


def test_named_classes_are_known_by_either_name():
    rows = b"x,y\n1,0\n2,0\n3,1\n"
    tree = fit(rows, class_names={0: "died", "1.0": "lived"})
    assert tree.classes == ("died", "lived")
    assert tree.evaluate(b"x,y\n1,0\n3,lived\n3,FALSE\n")["accuracy"] == 2 / 3
    swapped = fit(rows, class_names={0: "1", 1: "0"})
    assert swapped.predict(rows).tolist() == ["1", "1", "0"]
    assert swapped.evaluate(rows)["accuracy"] == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"class_threshold": 90}, "from 35 to 90"),
        ({"class_threshold": 50, "task": "regression"}, "both"),
        ({"class_threshold": 50, "class_names": {"7": "x"}}, "no class “7”"),
        ({"class_threshold": 50, "class_names": {"> 50": "≤ 50"}}, "Two classes"),
        ({"class_names": {"35": "x"}}, "class_names"),
    ],
)
def test_impossible_classes_are_refused(options, words):
    with pytest.raises(Refusal, match=words):
        fit(MARKS, **options)
