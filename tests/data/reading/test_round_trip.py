"""Random tables, written in many ways and read back."""

import csv
import io
import random
from contextlib import suppress

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.new_rows import encode
from dtree_core.data.preprocessing.prepare import describe, prepare
from dtree_core.data.reading.reader import read_table
from dtree_core.explain.translator import Translator

CHINESE = ["天气", "温度", "结果"], ["晴天", "下雨", "多云"], ["可以", "不行"]
RUSSIAN = ["Погода", "Температура", "Итог"], ["ясно", "дождь", "снег"], ["да", "нет"]
GERMAN = ["Färbung", "Größe", "Geschmack"], ["grün", "weiß", "rötlich"], ["süß", "sauer"]
ENGLISH = ["Sky", "Air, °C", "Go"], ["light rain", 'so "hot"', "a;b, it's"], ["yes", "None"]
WRITINGS = [
    *((CHINESE, encoding) for encoding in ("gbk", "utf-8", "utf-16")),
    *((RUSSIAN, encoding) for encoding in ("cp1251", "utf-8-sig")),
    (GERMAN, "cp1252"),
    (ENGLISH, "utf-8"),
]


@pytest.mark.parametrize("seed", range(100))
def test_a_written_table_is_read_back_unchanged(seed):
    rng = random.Random(seed)
    (names, words, classes), encoding = rng.choice(WRITINGS)
    n, mark = rng.randint(8, 40), rng.choice(".,")
    labels, targets = rng.choices(words, k=n), rng.choices(classes, k=n)
    numbers = [round(rng.uniform(-5000, 5000), rng.choice([1, 2, 12])) for _ in range(n)]
    numbers[rng.randrange(n)] = np.nan
    cells = [rng.choice(["", "?"]) if x != x else repr(x).replace(".", mark) for x in numbers]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=rng.choice(",;\t|"),
        lineterminator=rng.choice(["\n", "\r\n"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows([names, *zip(labels, cells, targets, strict=True)])

    table = read_table(text.getvalue().encode(encoding))
    dataset = prepare(table)
    label, number = dataset.features
    assert list(table.names) == names
    assert [label.labels[int(code)] for code in label.values] == labels
    assert [dataset.classes[int(code)] for code in dataset.target.values] == targets
    assert_array_equal(number.values, numbers)


def test_scrambled_text_is_read_or_refused_but_never_crashes():
    rng = random.Random(0)
    pieces = [*',,,,;\t|" \n\n\n\r-+?.\\', "a", "b", "1", "2.5", "是", "inf", "Total", "id", "d"]
    for _ in range(300):
        data = "".join(rng.choices(pieces, k=rng.randint(1, 30))).encode()
        with suppress(Refusal):
            table = read_table(data)
            dataset = prepare(table)
            assert describe(table, dataset)["rows"] == len(dataset)
            assert len(encode(table, dataset.features)[0].values) == len(table)
            assert all(map(Translator().note, dataset.notes))
