"""When the engine is compiled, and that compiling changes no answer."""

import inspect
import os
import re
import subprocess
import sys

import pytest
from pytest import approx

from dtree_core import fit
from dtree_core.explain.translator import Translator
from dtree_core.teaching.lesson_files import lesson_files
from dtree_core.trees import builder
from dtree_core.trees.compilation import compiler
from tests.trees.programs import random_data
from tests.trees.support import alternating, shape

SETTINGS = [
    {"algorithm": "id3", "order": "level"},
    {"algorithm": "c45", "prune": "pessimistic"},
    {"algorithm": "cart", "prune": "cost-complexity", "folds": 3},
    {"like": "weka"},
    {"like": "sklearn", "categories": "ordinal", "max_leaf_nodes": 9},
    {"like": "rpart", "min_samples_split": 4, "cp": 0},
    {"splits": "fuzzy", "prune": "reduced-error"},
    {"splits": "oblique", "quantiles": 4},
    {"member": 2, "class_weight": "balanced"},
]


@pytest.mark.parametrize("options", SETTINGS, ids=str)
def test_compiled_and_uncompiled_code_give_the_same_tree(options, monkeypatch):
    for seed in range(3):
        data, answers = random_data(seed, sizes=(60, 250), weighted=seed == 1), []
        for setting in ("on", "off"):
            monkeypatch.setenv(compiler.SETTING, setting)
            model = fit(data, **options)
            answers.append((shape(model), model.fitted.predict(data.features)))
        assert answers[0][0] == answers[1][0]
        assert answers[0][1] == approx(answers[1][1], abs=1e-12)


def python(code, **environment):
    env = os.environ | environment
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_no_lesson_imports_the_compiler():
    code = """
import sys
from dtree_core.cli import main
main(["lessons"], standalone_mode=False)
print("numba" in sys.modules)
"""
    printed = python(code)
    assert printed.count("/?lesson=") == len(lesson_files()) and printed.endswith("False\n")


def test_a_table_of_middling_size_does_not_wait_for_an_empty_cache(tmp_path):
    code = """
import dtree_core
from dtree_core.trees.compilation import compiler
compiler.WORTH_LOADING = 100
print(dtree_core.fit("iris").n_leaves, compiler.is_loaded(), compiler._compilation().running)
"""
    assert python(code, NUMBA_CACHE_DIR=str(tmp_path)).split() == ["9", "False", "True"]


def test_a_large_table_waits_for_an_empty_cache_and_reports_progress(tmp_path):
    code = """
import contextlib, sys
from dtree_core.trees import cancellation
from dtree_core.trees.compilation import compiler

class Impatient(cancellation.Host):
    @contextlib.contextmanager
    def compiling(self):
        yield lambda done: done and sys.exit(print(0 < done < 1))

cancellation.set_host(Impatient())
compiler.prepare_for(compiler.WORTH_WAITING)
"""
    assert python(code, NUMBA_CACHE_DIR=str(tmp_path)) == "True\n"


def test_a_tree_that_is_deeper_than_expected_changes_to_compiled_code(monkeypatch):
    monkeypatch.setattr(compiler, "_loaded", False)
    assert fit(alternating(9)).depth == 8 and not compiler.is_loaded()
    assert fit(alternating(1201)).depth == 1200
    assert compiler.is_loaded()


def test_the_builder_quotes_the_pseudocode_that_is_on_screen():
    tr, source = Translator(), inspect.getsource(builder.grow)
    keys = ["grow", "empty", "pure", "stop", "loop", "score_subsets", "highest", "recurse"]
    assert re.findall(r'# "(.*)"', source) == [tr(f"code.{k}", measure="gain") for k in keys]
