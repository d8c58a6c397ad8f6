"""The sample tables, and the sentences of the reader."""

import re
from pathlib import Path
from string import Formatter

import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine

import dtree_core.data
from dtree_core.data.paths import HOME
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.samples import samples
from dtree_core.explain.translator import LANGUAGES, catalogue

IDS = {"play_tennis": "Day"} | dict.fromkeys(
    ["watermelon_2", "watermelon_2_missing", "watermelon_3"], "编号"
)
NUMERIC = {
    "wine": load_wine().feature_names,
    "breast_cancer": list(load_breast_cancer().feature_names),
    "diabetes": load_diabetes().feature_names,
    "noisy": ["study", "sleep"],
    "study_hours": ["学习时间"],
    "study_sleep": ["学习时间", "睡眠时间"],
    "tax_cheat": ["TaxableIncome"],
    "golf_numeric": ["temperature", "humidity"],
    "watermelon_3": ["密度", "含糖率"],
    "regression_10": ["x"],
    "iris": ["sepal_length", "sepal_width", "petal_length", "petal_width"],
    "penguins": ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g", "year"],
    "titanic": ["age"],
}


def test_every_file_is_listed_and_the_first_lessons_lead():
    assert set(samples()) == {path.stem for path in (HOME / "datasets").glob("*.csv")}
    assert list(samples())[:2] == ["play_tennis", "watermelon_2"]


@pytest.mark.parametrize("name", samples())
def test_a_sample_has_its_rows_types_and_id(name):
    sample = samples()[name]
    table = sample.table()
    dataset = prepare(table)
    assert len(dataset) == sample.rows and not table.notes
    assert [c.name for c in dataset.features if c.numeric] == NUMERIC.get(name, [])
    assert [c.name for c in dataset.features] == [n for n in table.names[:-1] if n != IDS.get(name)]
    assert dataset.row_names.name == IDS.get(name, "#")
    assert dataset.target.numeric == (name in ("regression_10", "diabetes"))
    assert sample.title.keys() == sample.credit.keys() == LANGUAGES.keys()


@pytest.mark.parametrize("name", samples())
def test_the_english_table_differs_only_in_its_words(name):
    table = samples()[name].table(english=True)
    assert table.preview(len(table)).to_csv().isascii()
    a, b = prepare(table), prepare(samples()[name].table())
    for x, y in zip((*a.features, a.target), (*b.features, b.target), strict=True):
        assert_array_equal(x.values, y.values)


def test_none_prices_ranges_and_truth_values_stay_as_typed():
    datasets = [prepare(samples()[name].table()) for name in ("restaurant", "golf_numeric")]
    labels = {column.name: column.labels for d in datasets for column in d.features}
    assert labels["Pat"] == ("Some", "Full", "None")
    assert labels["Price"] == ("$$$", "$", "$$")
    assert labels["Est"] == ("0-10", "30-60", "10-30", ">60")
    assert labels["windy"] == ("FALSE", "TRUE")


def test_every_note_and_refusal_has_the_same_blanks_in_both_languages():
    code = "".join(p.read_text("utf-8") for p in Path(dtree_core.data.__path__[0]).glob("*.py"))
    keys = set(re.findall(r'"((?:note|refusal)\.\w+)"', code))
    for key in keys | {"note.off_id", "note.off_date", "note.off_empty"}:
        en, zh = ({f[1] for f in Formatter().parse(catalogue(lang)[key])} for lang in LANGUAGES)
        assert en - {None} == zh - {None}, key
