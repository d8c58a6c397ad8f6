"""The books' settings in the app."""

import pytest

from dtree_core.ui.state.choices import SCREENS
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
