"""Awkward ARFF files are read, or refused, as Weka itself reads or refuses them."""

import json
import math
import random
import subprocess
from pathlib import Path

import pytest

from dtree_core import Refusal, read_table

WEKA = "/usr/share/java/weka.jar"  # where Debian puts it
SEEDS = range(600)
TEXTS = ["yes", "Yes", "NA", "?", "??", "1", "1.0", "light rain", "it's", 'say "no"', "a,b", "5%"]
TEXTS += [
    "{x}",
    "}",
    "a\\b",
    "end\\",
    "a\tb",
    "a\nb",
    "青绿",
    "甲\u3000乙",
    "é\xa0e",
    "@data",
    "<=2",
]
NUMBERS = ["0", "-0", "7", "007", "-3", "1.7", "+2.5", ".5", "5.", "1e3", "-1.5E-7", "1e-320"]
NUMBERS += ["1e999", "1.5f", "2D", "0x1.8p1", "NaN", "-Infinity", "0.1234567890123456789", "9" * 40]
DATES = {
    "": "2024-01-02T03:04:05",
    "yyyyMMdd": "20240102",
    "'dd/MM/yyyy HH:mm'": "02/01/2024 03:04",
}
ESCAPES = {"\\": [r"\\"], "\n": [r"\n", r"\012", "\\\n"], "\t": [r"\t", "\t"], "%": ["%", r"\%"]}
HEADER = "@relation r\n@attribute a real\n@attribute b {n,y}\n@data\n"

BAD_ATTRIBUTES = ["z", "z text", "two words real", "z real[0,1]", "{p,q}", "z {p,q", "z {p,\nq}"]
BAD_ATTRIBUTES += ["z {p,p}", "z {p} q", "z {p,{q}", "\nz real", "z\nreal", "z real\n@end z"]
BAD_ROWS = ["1", "1\ny", "1,Y", "1,' y'", "x,y", "'?',y", "'',y", "nan,y", "inf,y", "1_0,y", "１,y"]
BAD_ROWS += ["1e,y", "1,y 2,n", "1,'?'", "1,}", "1,y {}", "1,y {x}", "1,y {2", "1,y {2} 3", "{0}"]
BAD_ROWS += ["{0 1", "{0 1\n1 y}", "{1 y,0 1}", "{0 1,0 2}", "{2 1}", "{-1 1}", "{0.0 1}", "@data"]
CORNERS = [
    *(HEADER.replace("a real", line) + "?,y\n" for line in BAD_ATTRIBUTES),
    *(HEADER + f"1,n\n{row}\n" for row in BAD_ROWS),
    *(HEADER + row for row in ["1,'y", "1,'y\n2,n", "1'y'", "{'0' 1}", "{+0 1}"]),
    HEADER + "1,y\n" * 50 + "\x1a",  # the end mark of DOS. A far shorter file would count as binary
    HEADER.replace("real", "{}") + "?,y\n",
    HEADER.replace("real", "{?,x}") + "{1 y}\n?,n\n",
    HEADER.replace("real", "string") + r"'x\q\101\400\u00e9\a\b\f\v\rx',y",
    HEADER.replace("real", "string").replace("{n,y}", "string") + "x,'open\\'\nx,'shut\\\\'\n",
    HEADER.replace("@data\n", "@data 1,y\n2,n\n"),
    HEADER.replace("@relation r", "@relation") + "1,y\n",
    HEADER.replace("@relation r", "@relation two words") + "1,y\n",
    HEADER.replace("@relation r", "@relation'r'") + "1,y\n",
    HEADER.removesuffix("@data\n"),
    "@relation r\n@data\n1\n",
]
# Weka drops a spare value without a word. A relational attribute fits no flat table.
ONLY_WEKA_READS = [
    HEADER + "1,y,3\n",
    HEADER + "1,y}\n",
    HEADER + "{0 1} 3\n",
    HEADER.replace("real", "relational\n@attribute c real\n@end a") + "'1',y\n",
    HEADER,
]
# A repeated name is numbered, as in other formats. A date is text, and its format is not checked.
ONLY_WE_READ = [
    HEADER.replace(" b ", " a ") + "1,y\n",
    HEADER.replace("real", "date yyyy-MM-dd") + "2024-13-01,y\n",
]


class Writer:
    """Writes a random table, choosing at random among the ways to spell each part."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def token(self, text):
        bare = text != "?" and not set(text) & set(" \t\n,'\"%{}")
        if bare and self.random.random() < 0.7:
            return text
        quote = self.pick("'\"")
        escapes = ESCAPES | {quote: ["\\" + quote]}
        return quote + "".join(self.pick(escapes.get(sign, [sign])) for sign in text) + quote

    def keyword(self, word):
        return self.pick([word, word.upper(), word.title()])

    def join(self, tokens):
        return "".join(t + self.pick([",", ",", ", ", " ", "\t", " ,, "]) for t in tokens[:-1]) + (
            "".join(tokens[-1:])
        )

    def line(self, text):
        ends = ["", "", ",", " ", "% it's {a}", ' % "\\', "\n", "\n% note", "\n , "]
        return self.pick(["", "", " ", "\t"]) + text + self.pick(ends) + "\n"

    def attribute(self):
        """A type as declared, the values that fit it, and whether a sparse row may omit it."""
        kind = self.pick(["numeric", "real", "integer", "nominal", "nominal", "string", "date"])
        if kind == "nominal":
            values = self.random.sample(TEXTS, self.random.randint(1, 5))
            listed = self.join([self.token(value) for value in values])
            return self.pick(["", " ", "\t"]) + "{" + listed + "}", values, True
        if kind == "string":
            return f" {self.keyword(kind)}", TEXTS, False
        if kind == "date":
            pattern = self.pick(list(DATES))
            return f" {self.keyword(kind)} {pattern}", [DATES[pattern]], False
        return f"\t{self.keyword(kind)}{self.pick(['', ' [0, 9]', ' (0,1]'])}", NUMBERS, True

    def row(self, attributes):
        cells = [self.pick(["?", *map(self.token, values)]) for _, values, _ in attributes]
        if self.random.random() < 0.02:
            cells[self.random.randrange(len(cells))] = self.pick(["'?'", "NA", "7"])
            if any("date" in kind.lower() for kind, _, _ in attributes):
                cells = ["?"] * len(cells)  # we do not check dates
        if self.random.random() < 0.3:
            kept = [j for j, (_, _, omit) in enumerate(attributes) if self.pick([True, not omit])]
            text = "{" + self.join([f"{j} {cells[j]}" for j in kept]) + "}"
        else:
            text = self.join(cells[1:] if self.random.random() < 0.02 and cells[1:] else cells)
        return text + self.pick([""] * 20 + [",{2}", " { 0.5 }", "{1}"])

    def file(self):
        attributes = [self.attribute() for _ in range(self.random.randint(1, 6))]
        names = self.random.sample([t for t in TEXTS if t == " ".join(t.split())], len(attributes))
        lines = [f"{self.keyword('@relation')} {self.token(self.pick(TEXTS))}"]
        for name, (kind, _, _) in zip(names, attributes, strict=True):
            lines.append(f"{self.keyword('@attribute')} {self.token(name)}{kind}")
        lines.append(self.keyword("@data"))
        lines += [self.row(attributes) for _ in range(self.random.randint(1, 8))]
        text = self.pick(["", "% Ann's table\n\n"]) + "".join(map(self.line, lines))
        return text if "\\\n" in text else text.replace("\n", self.pick(["\n", "\r\n", "\r"]))


def read_with_weka(paths):
    """What Weka reads from each file, or None where it refuses. One Java process reads them all."""
    command = ["java", "-cp", WEKA, Path(__file__).with_name("ReadArff.java"), *paths]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture(scope="module")
def weka(tmp_path_factory):
    """Weka's reading of each text."""
    folder = tmp_path_factory.mktemp("arff")
    texts = [*(Writer(seed).file() for seed in SEEDS), *CORNERS, *ONLY_WEKA_READS, *ONLY_WE_READ]
    paths = [folder / f"{i}.arff" for i in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text.encode())
    return dict(zip(texts, read_with_weka(paths), strict=True))


def check(text, expected):
    if expected is None:
        with pytest.raises(Refusal) as refusal:
            read_table(text.encode())
        assert refusal.value.note.key.startswith("refusal.arff_")
        return
    fields = list(read_table(text.encode()).fields)
    if set(expected["weights"]) != {1}:
        assert fields.pop(0).cells.tolist() == expected["weights"]
    for field, column in zip(fields, expected["columns"], strict=True):
        assert (field.name, list(field.order)) == (column["name"], column["order"])
        assert (field.declared == "numeric") == (column["type"] == "numeric")
        assert (field.declared == "categorical") == bool(column["order"])
        if column["type"] == "numeric":
            assert [None if math.isnan(x) else x for x in field.cells] == column["cells"]
        else:
            assert [cell or None for cell in field.cells.to_pylist()] == column["cells"]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_file_is_read_as_weka_reads_it(seed, weka):
    text = Writer(seed).file()
    check(text, weka[text])


def test_weka_reads_most_random_files_and_refuses_some(weka):
    refused = sum(weka[Writer(seed).file()] is None for seed in SEEDS)
    assert 0.02 < refused / len(SEEDS) < 0.25


@pytest.mark.parametrize("text", CORNERS, ids=range(len(CORNERS)))
def test_a_corner_case_is_read_or_refused_as_in_weka(text, weka):
    check(text, weka[text])


@pytest.mark.parametrize("text", ONLY_WEKA_READS)
def test_unlike_weka_we_refuse_spare_values_relational_attributes_and_no_rows(text, weka):
    assert weka[text] is not None
    with pytest.raises(Refusal):
        read_table(text.encode())


@pytest.mark.parametrize("text", ONLY_WE_READ)
def test_unlike_weka_we_read_repeated_names_and_any_date(text, weka):
    assert weka[text] is None
    assert len(read_table(text.encode())) == 1
