"""Lessons say what their books say, and a teacher's file works or says why it does not."""

import re

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeClassifier

from dtree_core import Refusal, fit, read_table, steps
from dtree_core.cli import main
from dtree_core.data.paths import HOME
from dtree_core.explain.translator import Translator
from dtree_core.teaching.lesson_files import OWN_FOLDER, course, lesson_files, read_lesson
from dtree_core.training.ensemble import bootstrap_counts
from dtree_core.ui.state.lessons import lesson_question, lesson_texts, plain_view

# Every number of each lesson's English text, question and answer, in order.
NUMBERS = {
    "walk": "3",
    # Zhou, table 4.3: the five melons with the least sugar are all unripe.
    "cut": "17 5 0.126",
    # Mitchell's days: H(5, 9), H(3, 2) and H(0, 4).
    "entropy": "0 14 5 9 0.940 5 3 2 0.971 0.000",
    # Zhou, section 4.2.1 and figure 4.4. He prints 0.109 for 0.108125.
    "id3": "17 0.998 0.108 0.381 0.458 9",
    # log₂ 14 = 3.807; 0.940 / 3.807 and 0.247 / 1.577.
    "id-column": "14 0.940 0.247 3.807 1.577 0.247 0.156",
    # Zhou, section 4.4.1. He cuts 0.3815 short.
    "thresholds": "17 16 0.3815 0.262 0.126 0.349 0.381 0.3815",
    # Li Hang, example 5.4. Three branches leave 5/15 × 8/25 + 6/15 × 4/9.
    "subsets": "3 3 0.320 3 0.284 0.320 0.267",
    # Li Hang, exercise 5.2, as rpart and scikit-learn answer it.
    "regression": "6.618 27.632 9 5.5 3.359 5.060 8.176 2 4 10 0",
    # Zhou, section 4.4.2: 7 + 2 × 7/15 rows are clear.
    "gaps": "3 17 14 14 17 0.252 2 7.933 2 3 7 15 5 15 3 15",
    # Time leaves 3 : 1 on each side, and 1 − H(3, 1) = 0.189.
    "xor": "0.000 0.189 6 4 2 6 3",
    # Zhou, figures 4.5 to 4.7.
    "pruning": "10 11 42.9 7 3 71.4",
    # Counted from datasets/README.md: with weights, the 20 payments abroad are called fraud.
    "imbalance": "92.0 100 8 4 0 8 6 8 14 84 92",
}
# The answer to each lesson's question, from the same sources.
SOLUTIONS = {
    "walk": "Approve",
    "cut": "5",
    "entropy": "Higher",
    "id3": "Texture",
    "id-column": "Day",
    "thresholds": "0.3815",
    "subsets": "Lower",
    "regression": "10",
    "gaps": "7.933",
    "xor": "4",
    "overfitting": "3",
    "pruning": "Fewer",
    "imbalance": "6",
    "forest": "Lower",
    "boosting": "1.603",  # 9 − (6.618 + 0.5 × (8.176 − 6.618))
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
CHOOSING = f"""{OWN}
choices.more = {{ label = "More", hint = "It gains {{wind.gain}}." }}
choices.less = {{ label = "Less" }}
[choices]
more = "wind.gain > outlook.gain"
less = "wind.gain < outlook.gain"
"""


def supplied(name):
    return read_lesson(lesson_files()[name])


def said(name, lang="en"):
    parts = lesson_texts(supplied(name), lang)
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
    assert set(lesson_files()) == {*NUMBERS, "overfitting", "forest", "boosting"}
    assert list(course()) == list(SOLUTIONS)


@pytest.mark.parametrize("name", SOLUTIONS)
def test_a_question_has_its_books_answer(name):
    assert lesson_question(supplied(name), "en").solution == SOLUTIONS[name]


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("cut", ["5", " 5.0", "５", "10/2"], ["4", "5.4", "", "five", "5%"]),
        ("thresholds", ["0.3815", "0.381", ".382", "0,38"], ["0.4", "0.383", "0.262", "0"]),
        ("gaps", ["7.933", "7.93", "7.9", "119/15"], ["8", "7", "9", "7.90"]),
    ],
)
def test_a_count_must_be_exact_and_another_number_may_be_rounded(name, right, wrong):
    question = lesson_question(supplied(name), "en")
    assert [typed for typed in right + wrong if question.accepts(typed)] == right


def test_a_percentage_may_be_typed_with_or_without_its_sign(own):
    text = OWN.replace(
        "[steps]", 'number = "tree.training"\n[steps]\ntree = "max_depth=1&step=end"'
    )
    question = lesson_question(own(text), "en")  # Outlook alone gets 10 of the 14 days right
    assert all(map(question.accepts, ["71.4%", "71.4", "0.714", "10/14"]))
    assert not question.accepts("64.3")


def test_the_forest_lesson_agrees_with_its_trees_votes_counted_here():
    table = read_table("noisy").preview(200)
    is_yes, votes, n_votes = (table["passed"] == "yes").to_numpy(), np.zeros(200), np.zeros(200)
    counted = []
    for member in range(1, 16):
        model = fit("noisy", member=member, max_features=1)
        left_out = bootstrap_counts(model.tree) == 0
        votes += left_out * model.predict_proba(table)[:, 0]
        n_votes += left_out
        wrong = ((2 * votes >= n_votes) != is_yes)[n_votes > 0]
        counted.append((str(len(wrong)), f"{100 * wrong.mean():.1f}"))
    (n_first, first), (n_last, last) = counted[0], counted[-1]
    assert numbers(said("forest")) == [n_first, "200", first, "15", first, last, n_last]


def test_the_boosting_lesson_agrees_with_scikit_learn():
    x, y = read_table("regression_10").preview(10)[["x", "y"]].astype(float).to_numpy().T
    model = GradientBoostingRegressor(n_estimators=10, learning_rate=0.5, max_depth=1)
    first, *_, last = model.fit(x[:, None], y).staged_predict(x[:, None])
    text = [y.mean(), 0.5, 10, 9]
    answer = [9, first[9], 9 - first[9], 9 - y.mean(), 10, y.var(), ((y - last) ** 2).mean()]
    assert list(map(float, numbers(said("boosting")))) == pytest.approx(text + answer, rel=1e-3)


def test_every_cut_shows_the_melons_on_each_side_of_it():
    table = read_table("watermelon_3").preview(17)
    ripe = (table.sort_values("含糖率")["好瓜"] == "是").tolist()
    frames = plain_view(supplied("cut"), "en")["frames"]
    assert len(frames) == 16
    for n, frame in enumerate(frames, 1):
        counts = [side.count(label) for side in (ripe[:n], ripe[n:]) for label in (True, False)]
        assert re.findall(r"<b>(\d+)</b>", frame["slots"]["sides"]) == list(map(str, counts))
        assert frame["x"] == n / 17
        assert frame["slots"]["sides"].count("Pure") == counts.count(0)


def test_every_applicant_walks_to_the_answer_in_li_hangs_table():
    frames = plain_view(supplied("walk"), "zh")["frames"]
    answers = [frame["said"][-2] for frame in frames if "类别" in frame["said"]]
    assert answers == read_table("loan").preview(15)["类别"].tolist()
    assert len(frames) == 6 * 2 + 9 * 3  # six own a house, and are asked nothing more


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("name", ["walk", "cut"])
def test_the_first_lessons_have_no_formula_or_jargon(name, lang):
    shown = f"{plain_view(supplied(name), lang)} {lesson_texts(supplied(name), lang)}"
    assert not re.search("<math|entropy|gini|impurity|gain|ID3|熵|基尼|增益", shown, re.I)


def test_a_plain_view_shows_a_tables_markup_as_text(own, tmp_path):
    (tmp_path / "t.csv").write_text("<u>x,<u>y\n" + "1.5,<u>a\n2.5,<u>b\n" * 3)
    for link in ("/use?data=t.csv", "/?data=t.csv&step=1"):
        lesson = own(f'plain = true\nlink = "{link}"\n[en]{OWN.partition("[en]")[2]}')
        view = plain_view(lesson, "en")
        html = view["shell"] + "".join(str(frame["slots"]) for frame in view["frames"])
        assert "&lt;u&gt;a" in html and "<u>" not in html


def test_a_replaced_lesson_keeps_its_place_and_a_teachers_others_come_first(tmp_path, monkeypatch):
    monkeypatch.setenv(OWN_FOLDER, str(tmp_path))
    for name in ("xor", "zebra"):
        (tmp_path / f"{name}.toml").write_text(OWN)
    assert list(lesson_files()) == ["zebra", *SOLUTIONS]
    assert lesson_files()["xor"] == tmp_path / "xor.toml"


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
    lesson = supplied(name)
    choices = [each for by_name in lesson.choice_wordings.values() for each in by_name.values()]
    for wording in (*lesson.wordings.values(), *choices):
        assert set(numbers(" ".join(wording.values()))) <= {"0"}


def test_a_lesson_in_one_language_serves_both(own):
    assert lesson_texts(own(OWN), "zh")["text"] == "Outlook gains 0.247."


def test_a_lesson_can_bring_its_own_table(own, tmp_path):
    (tmp_path / "days.csv").write_bytes((HOME / "datasets/play_tennis.csv").read_bytes())
    assert lesson_texts(own(OWN.replace("play_tennis", "days.csv")), "en")["answer"] == "0.048"


def test_the_manuals_examples_are_lessons(own):
    first, second = re.findall(
        r"```toml\n(.*?)```", (HOME / "docs/reference/lessons.md").read_text("utf-8"), re.S
    )
    assert "0.247" in lesson_texts(own(first), "en")["text"]
    assert lesson_question(own(second), "en").solution == "Outlook"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[steps]", "[steps", "not TOML"),
        ("link =", "lnk =", "needs a link"),
        ("/?data", "/compare?data", "needs a link"),
        ("/?data", "/use?view=rules&data", "needs a link"),
        ("[steps]", 'number = "wind.column"\n[steps]', "a fact that is a number"),
        ("[steps]", 'adjustable = ["depth"]\n[steps]', "a list of options"),
        ("[steps]", "plain = true\n[steps]", "a numeric feature's step"),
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


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("wind.gain < ", "wind.gain == ", "should be true, not 0"),
        ("wind.gain > ", "wind.gain != ", "should be true, not 2"),
        ("choices.less", "choices.fewer", "needs the same names"),
        ('label = "Less"', 'text = "Less"', "needs the same names"),
        ("[steps]", 'number = "wind.gain"\n[steps]', "cannot have one"),
    ],
)
def test_bad_choices_are_told_what_is_wrong(own, old, new, message):
    assert lesson_question(own(CHOOSING), "zh").hints == {"more": "It gains 0.048."}
    with pytest.raises(Refusal) as refusal:
        lesson_texts(own(CHOOSING.replace(old, new)), "en")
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
