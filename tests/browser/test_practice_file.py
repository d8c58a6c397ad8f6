"""The practice file, opened from disk with no network."""

import random
from fractions import Fraction

import pandas as pd
import pytest
from playwright.sync_api import expect

from dtree_core import fit
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.export.files import timeline_of
from dtree_core.teaching.hints import Hints, questions
from dtree_core.teaching.marking import Outcome, mark, precision
from dtree_core.teaching.practice.limits import offered_splits, searched_nodes
from dtree_core.trees.nodes import Node
from tests.browser.visitor import TENNIS

OVERHANG = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
# Makes each selection and types each answer in the page's own controls, and reads the replies.
ANSWER_ALL = """(cases) => cases.map(([selection, texts]) => {
  const set = (id, value) => {
    const control = document.getElementById(id);
    control.value = value;
    control.dispatchEvent(new Event("change"));
  };
  for (const [id, place] of selection) set(id, document.getElementById(id).options[place].value);
  return texts.map((text) => (set("answer", text), document.querySelector(".reply").textContent));
})"""
ODD = ["x", "1/0", "1//2", "1,250", "1.250,5", "1,250.5/5,000", "-0", "0e9", "1e99", ".", "5.", "%"]
ODD += ["1/2%", "+.25", "１／４", "0。25", "−1÷4", "9" * 61, "0.2 47 bits", "≈0.25比特", "2.5E-1"]


@pytest.fixture(scope="module")
def tennis(tmp_path_factory):
    path = tmp_path_factory.mktemp("practice") / "tennis.html"
    fit("play_tennis", algorithm="id3").export("practice", path)
    return path


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name).click()


def typed_answers(question, rng, n):
    """Numbers at and near the answer and each mistake's value, in every form that is read."""
    values, last_digit = [x for _, x in question.mistakes()], precision(question)
    texts = [rng.choice(ODD)]
    while len(texts) < n:
        x = question.answer if rng.random() < 0.5 else rng.choice(values)
        x += rng.choice([0, 0, 1e-6, 1e-3, 0.5, 2, 4, 20, 200]) * last_digit * rng.uniform(-1, 1)
        digits = rng.choice([0, 1, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8, 9, 12])
        fraction = Fraction(x).limit_denominator(10 ** rng.randint(1, 6))
        forms = [f"{x:.{digits}f}"] * 4 + [f"{x:,.{digits}f}", f"{x:.{digits}f}".replace(".", ",")]
        forms += [f"{x:.{digits}%}", f"{x:.{digits}e}", f"{x * 1.577:.{digits}f}/1.577"]
        texts.append(rng.choice([*forms, f"{fraction.numerator}/{fraction.denominator}"]))
    return texts


def compare_replies(page, model, n_questions, n_answers):
    """Check the file's replies against Python's, and return the outcomes that were met."""
    rng, timeline = random.Random(0), timeline_of(model.fitted, "practice")
    names = Names(timeline.tree, Translator(model.lang))
    nodes = sorted(searched_nodes(timeline), key=Node.address)
    cases, expected, outcomes = [], [], set()
    for _ in range(n_questions):
        board = timeline.boards.at(node := rng.choice(nodes))
        splits = offered_splits(board, column := rng.choice(board.columns), every_cut=True)
        asked = list(questions(names, board, split := rng.choice(splits)).values())
        texts = typed_answers(question := rng.choice(asked), rng, n_answers)
        selection = [
            ("check-node", nodes.index(node)),
            ("check-feature", board.columns.index(column)),
            ("check-cut", splits.index(split)),
            ("check-measure", asked.index(question)),
        ]
        marks, hints = [mark(question, text) for text in texts], Hints(names, board, question)
        cases.append((selection, texts))
        expected.append(list(zip(texts, map(hints.reply, marks), strict=True)))
        outcomes |= {each.outcome for each in marks}
    page.locator("#views [value=check]").click()
    for (_, texts), replies, own in zip(
        cases, page.evaluate(ANSWER_ALL, cases), expected, strict=True
    ):
        assert list(zip(texts, replies, strict=True)) == own
    return outcomes


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("watermelon_2_missing", {"algorithm": "c45", "max_depth": 2, "lang": "zh"}),
        ("regression_10", {"max_depth": 2}),
    ],
)
def test_the_file_gives_the_same_reply_as_python(from_disk, tmp_path, table, options):
    model = fit(table, **options)
    model.export("practice", path := tmp_path / "practice.html")
    assert compare_replies(from_disk(path), model, 40, 25) == set(Outcome)


def test_a_student_chooses_splits_and_keeps_them_over_a_reload(from_disk, tennis):
    """Mitchell's gains at the root are 0.246 for Outlook (0.247 rounded) and 0.048 for Wind."""
    page = from_disk(tennis)
    press(page, "Wind")
    expect(page.locator("#under-tree tbody tr").first).to_have_text("Weak268")
    assert "0.048" not in page.inner_text("body")
    press(page, "Split here")
    page.reload()
    headline = page.locator("#choose .headline")
    expect(headline).to_have_text("✗ Outlook wins, with gain 0.247. Your choice, Wind, has 0.048.")
    press(page, "Go on with the algorithm's split", "Humidity", "Split here")
    expect(headline).to_contain_text("✓ Right: Humidity wins")
    press(page, "Start again", "Undo", "Let the algorithm finish")
    result = "You got 1 of 2 choices right. The algorithm did the rest."
    expect(page.locator("#result")).to_have_text(result)
    expect(page.locator("#choices td:last-child")).to_have_text(["Outlook", "Humidity", "Wind"])


def test_hints_come_one_at_a_time_on_a_phone_that_refuses_storage(from_disk, tennis):
    page = from_disk(tennis)
    page.set_viewport_size({"width": 390, "height": 740})
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw 0 } })")
    page.reload()
    press(page, "Check answers")
    expect(page.locator("#not-stored")).to_be_visible()
    page.get_by_label("Your answer").fill("0.171")  # 0.247 × ln 2
    page.keyboard.press("Enter")
    expect(page.locator(".reply")).to_contain_text("natural logarithm")
    while "Hint" in page.inner_text("#hint"):
        press(page, "Hint")
        assert "0.247" not in page.inner_html("#tutor")
    press(page, "Show the answer")
    expect(page.locator("#tutor .strong")).to_contain_text("0.247")
    assert page.evaluate(OVERHANG) == 0


def test_a_tables_text_stays_text(from_disk, tmp_path):
    name = "</script><b>{n}"
    table = pd.DataFrame({name: ["<i>a", "<i>b"] * 3, "<u>y": ["<s>p", "<s>q"] * 3})
    fit(table, algorithm="id3").export("practice", path := tmp_path / "practice.html")
    page = from_disk(path)
    press(page, "Split here", "Go on")
    expect(page.locator("#choices td").last).to_have_text(name)
    expect(page.locator("u, s")).to_have_count(0)


def test_the_export_dialog_offers_the_file(visit, from_disk, tmp_path):
    visitor = visit(TENNIS)
    visitor.export("Practice file for students")
    (path := tmp_path / "practice.html").write_bytes(visitor.download("With the table's rows"))
    expect(from_disk(path).locator(".headline")).to_have_text("Which split would you make here?")
