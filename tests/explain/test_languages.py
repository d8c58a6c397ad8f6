"""Both languages say everything, with the same numbers."""

import re
import tomllib
from collections import Counter
from importlib.resources import files
from string import Formatter

import pytest

from dtree_core import fit, steps
from tests.trees.support import ALGORITHMS, SMALL_SAMPLES

CHINESE = re.compile(r"[一-鿿]")


def placeholders(lang):
    return {
        f"{section}.{key}": {name for _, name, _, _ in Formatter().parse(text) if name}
        for path in (files("dtree_core.explain") / lang).iterdir()
        if path.name.endswith(".toml")
        for section, entries in tomllib.loads(path.read_text("utf-8")).items()
        for key, text in entries.items()
    }


def check_both(sample, **options):
    pairs = zip(*(steps(sample, lang=lang, **options) for lang in ("en", "zh")), strict=True)
    for en, zh in [*pairs, (fit(sample, **options), fit(sample, lang="zh", **options))]:
        english, chinese = str(en), str(zh)
        assert english != chinese
        assert CHINESE.search(chinese)
        assert not re.search(r"\{[a-z_]+\}|\bnan\b|\binf\b|−0\.0+\b", english + chinese)
        assert sorted(re.findall(r"\d+\.\d+", english)) == sorted(re.findall(r"\d+\.\d+", chinese))


def test_the_catalogues_have_the_same_keys_and_placeholders():
    en, zh = placeholders("en"), placeholders("zh")
    singular = {key for key in en if key.endswith("_one") and key.removesuffix("_one") in en}
    assert set(en) - singular == set(zh) - singular
    assert {key: (en[key], zh[key]) for key in set(en) - singular if en[key] != zh[key]} == {}
    assert all(zh[key] - {"n"} == en[key] - {"n"} for key in singular & set(zh))


def test_no_key_stands_in_two_files():
    keys = Counter(
        f"{section}.{key}"
        for path in (files("dtree_core.explain") / "en").iterdir()
        for section, entries in tomllib.loads(path.read_text("utf-8")).items()
        for key in entries
    )
    assert [key for key, n in keys.items() if n > 1] == []


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("sample", SMALL_SAMPLES)
def test_every_step_prints_in_both_languages(sample, algorithm):
    check_both(sample, algorithm=algorithm)


@pytest.mark.parametrize(
    "options",
    [
        {"criterion": "error"},
        {"max_depth": 0},
        {"min_samples_split": 8},
        {"min_samples_leaf": 4, "algorithm": "c45"},
        {"max_leaf_nodes": 3},
    ],
    ids=str,
)
def test_every_limit_is_explained_in_both_languages(options):
    check_both("watermelon_2_missing", **options)
