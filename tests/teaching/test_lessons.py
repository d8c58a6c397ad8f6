"""Lessons say what their books say, and a teacher's file works or says why it does not."""

import re

import pytest
from click.testing import CliRunner
from sklearn.tree import DecisionTreeClassifier

from dtree_core import Refusal, fit, read_table, steps
from dtree_core.cli import main
from dtree_core.data.paths import HOME
from dtree_core.explain.translator import Translator
from dtree_core.teaching.lesson_files import OWN_FOLDER, lesson_files, read_lesson
from dtree_core.ui.state.lessons import lesson_texts

# Every number of each lesson's English text, question and answer, in order.
NUMBERS = {
    # Mitchell's days: H(5, 9), H(3, 2) and H(0, 4).
    "entropy": "0 14 5 9 0.940 5 3 2 0.971 0.000",
    # Zhou, section 4.2.1 and figure 4.4. He prints 0.109 for 0.108125.
    "id3": "17 0.998 0.108 0.381 0.458 9",
    # log₂ 14 = 3.807; 0.940 / 3.807 and 0.247 / 1.577.
    "id-column": "14 0.940 0.247 3.807 0.247 0.156",
    # Zhou, section 4.4.1. He cuts 0.3815 short.
    "thresholds": "17 16 0.3815 0.262 0.126 0.349 0.381 0.3815",
    # Li Hang, example 5.4. Three branches leave 5/15 × 8/25 + 6/15 × 4/9.
    "subsets": "3 3 0.320 3 0.284 0.320 0.267",
    # Li Hang, exercise 5.2, as rpart and scikit-learn answer it.
    "regression": "6.618 27.632 9 5.5 3.359 5.060 8.176 2 4 10 0",
    # Zhou, section 4.4.2: 7 + 2 × 7/15 rows are clear.
    "gaps": "3 17 14 14 17 0.252 0.424 2 3 7 15 5 15 3 15 7.933",
    # Time leaves 3 : 1 on each side, and 1 − H(3, 1) = 0.189.
    "xor": "0.000 0.189 6 4 2 6 3",
    # Zhou, figures 4.5 to 4.7.
    "pruning": "10 11 42.9 7 3 71.4",
    # Counted from datasets/README.md: with weights, the 20 payments abroad are called fraud.
    "imbalance": "92.0 100 8 4 0 8 6 8 14 84 92",
}
OWN = """
link = "/?data=play_tennis&algorithm=id3&step=1"
claims = ["outlook.gain > wind.gain"]
[steps]
outlook = 1
wind = 4
[en]
title = "Mine"
text = "{outlook.column} gains {outlook.gain}."
question = "And {wind.column}?"
answer = "{wind.gain}"
"""


def said(name, lang="en"):
    parts = lesson_texts(read_lesson(lesson_files()[name]), lang)
    return " ".join(parts[part] for part in ("text", "question", "answer"))


def numbers(text):
    return re.findall(r"\d+(?:\.\d+)?", re.sub(r"ID3|C4\.5|J48|\{.*?\}", "", text))


@pytest.fixture
def own(tmp_path):
    def write(text):
        (tmp_path / "mine.toml").write_text(text, "utf-8")
        return read_lesson(tmp_path / "mine.toml")

    return write


def test_every_lesson_is_checked_here():
    assert set(lesson_files()) == {*NUMBERS, "overfitting"}


@pytest.mark.parametrize("name", NUMBERS)
def test_a_lesson_has_its_books_numbers(name):
    assert numbers(said(name)) == NUMBERS[name].split()


def test_the_overfitting_lesson_agrees_with_scikit_learn():
    rows, leaves, full, _, kept, alpha, pruned, _ = map(float, numbers(said("overfitting")))
    table = read_table("noisy").preview(200)
    x, y = table[["study", "sleep"]].astype(float), table["passed"]
    cut = DecisionTreeClassifier(ccp_alpha=alpha, random_state=0).fit(x, y)
    assert (rows, kept) == (len(y), cut.get_n_leaves())
    # Its seed breaks ties, and so decides the size of the full tree.
    trees = (DecisionTreeClassifier(random_state=seed).fit(x, y) for seed in range(50))
    grown = next(tree for tree in trees if tree.get_n_leaves() == leaves)
    assert [full, pruned] == pytest.approx([100 * tree.score(x, y) for tree in (grown, cut)])


@pytest.mark.parametrize("name", lesson_files())
def test_both_languages_give_the_same_numbers_and_none_is_typed(name):
    assert re.search("[一-鿿]", said(name, "zh"))
    assert set(numbers(said(name, "zh"))) == set(numbers(said(name)))
    for wording in read_lesson(lesson_files()[name]).wordings.values():
        assert set(numbers(" ".join(wording.values()))) <= {"0"}


def test_a_lesson_in_one_language_serves_both(own):
    assert lesson_texts(own(OWN), "zh")["text"] == "Outlook gains 0.247."


def test_a_lesson_can_bring_its_own_table(own, tmp_path):
    (tmp_path / "days.csv").write_bytes((HOME / "datasets/play_tennis.csv").read_bytes())
    assert lesson_texts(own(OWN.replace("play_tennis", "days.csv")), "en")["answer"] == "0.048"


def test_the_manuals_example_is_a_lesson(own):
    (example,) = re.findall(
        r"```toml\n(.*?)```", (HOME / "docs/reference/lessons.md").read_text("utf-8"), re.S
    )
    assert "0.247" in lesson_texts(own(example), "en")["text"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[steps]", "[steps", "not TOML"),
        ("link =", "lnk =", "needs a link"),
        ("/?data", "/use?data", "needs a link"),
        ("play_tennis", "nowhere.csv", "nowhere.csv"),
        ("id3", "id4", "not understood: algorithm=id4"),
        ("algorithm", "algoritm", "not understood: algoritm=id3"),
        ("wind = 4", "wind = 400", "past the last step, 21"),
        ("wind = 4", "wind = 4.5", "a step number"),
        ("wind = 4", "wind = -1", "not understood: step=-1"),
        ("answer =", "anwser =", "title, text, question, answer"),
        ('"Mine"', "3", "title, text, question, answer"),
        ("{wind.gain}", "{rain.gain}", "There are: outlook, wind"),
        ("{wind.gain}", "{wind.gian}", "“wind.gian” is not known"),
        (" > ", " < ", "is false: its sides are 0.2467"),
        (" > ", " beats ", "should compare"),
        ("> wind.gain", "> wind.column", "should compare"),
    ],
)
def test_a_bad_file_is_told_what_is_wrong(own, old, new, message):
    with pytest.raises(Refusal) as refusal:
        lesson_texts(own(OWN.replace(old, new)), "en")
    assert message in Translator("en").note(refusal.value.note)
    assert Translator("zh").note(refusal.value.note)


def test_the_command_names_the_file_of_a_false_claim(own, tmp_path, monkeypatch):
    monkeypatch.setenv(OWN_FOLDER, "")  # so that the command's setting is undone
    own(OWN.replace(" > ", " == "))
    result = CliRunner().invoke(main, ["lessons", "--lessons", str(tmp_path)])
    assert result.exit_code == 2
    assert "mine.toml" in result.stderr and "is false" in result.stderr


def test_the_pruning_lesson_says_that_the_book_breaks_a_tie_at_the_root():
    assert "“色泽”与“脐部”并列" in said("pruning", "zh")


def test_the_last_step_with_class_weights_shows_what_the_imbalance_lesson_says():
    table = read_table("payments").preview(100)
    fraud = table.iloc[:, -1] == "欺诈"
    called = fit("payments", class_weight="balanced").predict(table) == "欺诈"
    found, alarms = (called & fraud).sum(), (called & ~fraud).sum()
    assert f"finds {found} of the {fraud.sum()} frauds, but has {alarms} " in said("imbalance")
    *_, last = steps("payments", class_weight="balanced")
    assert f"gets {(called == fraud).sum()} right" in str(last)
    assert f"finds {found} of the {fraud.sum()} “欺诈” rows; " in str(last)
    assert f"rows; false positives: {alarms}." in str(last)
