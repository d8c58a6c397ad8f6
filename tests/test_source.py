"""Facts about the source that no linter checks."""

import ast
import inspect
from collections import Counter
from pathlib import Path
from string import Formatter

import dtree_core.fill_cache
from dtree_core.explain.translator import LANGUAGES, catalogue
from dtree_core.trees.compilation import jit
from dtree_core.trees.compilation.compilable import OPTIONS

PACKAGE = Path(dtree_core.__file__).parent
FILES = [*PACKAGE.rglob("*.py"), *(PACKAGE.parent / "pages").glob("*.py")]
NODES = [node for file in FILES for node in ast.walk(ast.parse(file.read_text("utf-8")))]


def test_no_name_stands_for_two_classes():
    names = Counter(node.name.lstrip("_") for node in NODES if isinstance(node, ast.ClassDef))
    assert [name for name, n in names.items() if n > 1] == []


def test_a_change_to_any_compilable_function_empties_the_cache():
    assert {Path(inspect.getfile(function)) for function in OPTIONS} <= set(jit.source_files())


def test_each_sentence_is_given_the_values_that_it_needs():
    calls = [node for node in NODES if isinstance(node, ast.Call) and node.args]
    calls = [call for call in calls if ast.unparse(call.func).split(".")[-1] in ("tr", "Refusal")]
    calls = [call for call in calls if isinstance(call.args[0], ast.Constant)]
    assert len(calls) > 300
    for call in calls:
        given = {keyword.arg for keyword in call.keywords}
        for lang in LANGUAGES:
            parts = Formatter().parse(catalogue(lang)[call.args[0].value])
            needed = {name for _, name, _, _ in parts if name}
            assert None in given or needed <= given, ast.unparse(call)  # None is a `**`
