"""The books' and programs' settings in the app."""

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

from dtree_core.ui.state import trees
from dtree_core.ui.state.choices import SCREENS
from dtree_core.ui.use.selected_model import selected_options
from tests.ui.tabs import Browser

COUNTED = b"sky,wind,play,count\nsun,1,no,30\nsun,2,yes,4\nrain,1,yes,25\nrain,3,no,6\nfog,2,no,2"


@pytest.mark.long
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_every_view_takes_chi_square_and_a_penalty(lang):
    link = "/?data=watermelon_3&criterion=chi-square&significance=0.5&prune=penalty&cost=entropy"
    tab = Browser().open(f"{link}&algorithm=id3&trees=3&lang={lang}")
    for screen, views in SCREENS.items():
        for view in views:
            tab.go(screen, view if len(views) > 1 else None)
    assert (tab.session.options.criterion, tab.session.options.cost) == ("chi-square", "entropy")


@pytest.mark.long
def test_a_count_is_offered_and_every_view_counts_people():
    tab = Browser().open("/data?trees=3")
    tab.upload("counts.csv", COUNTED)
    assert (tab.session.data.target.name, len(tab.session.data)) == ("play", 5)
    tab.set("toggle", "count", True)
    assert (tab.session.data.feature_names, len(tab.session.data)) == (["sky", "wind"], 67)
    for screen, views in SCREENS.items():
        for view in views:
            tab.go(screen, view if len(views) > 1 else None)


def test_typed_counts_are_marked():
    """The counts in the example are those of Outlook, whose gain Mitchell gives as 0.246."""
    tab = Browser().open("/practise?data=iris&algorithm=id3&view=check")
    tab.set("toggle", "practise-own_counts", True)
    tab.set("text_input", "answer", "0.246")
    (attempt,) = tab.session.workspace.table.practice[-1].desk.attempts.values()
    assert attempt.typed == "0.246" and "✓ Right" in str(tab.component("tutor"))


def test_setting_test_rows_brings_no_pruning_with_it():
    X, y = load_iris(return_X_y=True)
    X_train, _, y_train, _ = train_test_split(X, y, test_size=0.3, random_state=42)
    tab = Browser().open("/prune?data=iris&like=sklearn&view=rows&test=0.3&seed=42")
    assert "Training: 105 rows" in tab.text
    tab.go("use", "rules")
    tree = trees.fitted(tab.session.problem, selected_options(tab.session)).tree
    assert tree.root.tally.tolist() == np.bincount(y_train).tolist()
    assert (
        tree.n_leaves == DecisionTreeClassifier(random_state=0).fit(X_train, y_train).get_n_leaves()
    )
