"""Prune draws a method's options from their declarations."""

from dataclasses import dataclass, replace

import pytest

from dtree_core.explain.translator import catalogue
from dtree_core.trees.options import DECLARED
from dtree_core.trees.pruning.methods import PRUNERS
from dtree_core.trees.pruning.reduced_error import ReducedError
from tests.ui.tabs import Browser


@dataclass(frozen=True)
class NewPruner(ReducedError):
    name = "new"
    strict: bool = True
    confidence: float = 0.1
    cost: str = "errors"


@pytest.fixture
def new_pruner(monkeypatch):
    """Declare it, with existing options of each kind."""
    monkeypatch.setitem(PRUNERS, "new", NewPruner)
    monkeypatch.setitem(DECLARED, "prune", replace(DECLARED["prune"], choices=tuple(PRUNERS)))
    for name in ("strict", "confidence", "cost", "validation"):
        option = DECLARED[name]
        monkeypatch.setitem(DECLARED, name, replace(option, methods=(*option.methods, "new")))
    for key, text in list(catalogue("en").items()):
        if "reduced-error" in key:
            monkeypatch.setitem(catalogue("en"), key.replace("reduced-error", "new"), text)


def test_a_new_pruner_gets_a_control_of_each_kind_with_its_own_defaults(new_pruner):
    tab = Browser().open("/prune?data=iris&prune=new")
    assert tab.widget("toggle", "strict").value is True
    assert tab.widget("selectbox", "cost").value == "errors"
    assert tab.widget("number_input", "confidence").placeholder == "0.1"
    tab.set("toggle", "strict", False).set("selectbox", "cost", "impurity")
    tab.set("number_input", "confidence", 0.3)
    assert tab.session.options.pruner() == NewPruner(False, 0.3, "impurity")


@pytest.mark.parametrize(("method", "expected"), [("none", 0), ("pre", 0), ("pessimistic", 1)])
def test_only_a_method_with_options_has_a_popover(method, expected):
    tab = Browser().open(f"/prune?data=iris&prune={method}")
    labels = [block.proto.popover.label for block in tab.app.get("popover")]
    assert labels.count(tab.session.tr("settings.options")) == expected
