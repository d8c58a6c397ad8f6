"""Seeded walks over screens, tables and settings; and links of any kind."""

import random
from copy import deepcopy
from dataclasses import replace
from urllib.parse import urlencode

import pytest

from dtree_core.trees.options import DECLARED
from dtree_core.ui.state.choices import SCREENS, TREE, VIEW
from dtree_core.ui.state.link import PARTS
from tests.data.passengers import passengers
from tests.ui.tabs import Browser

TABLES = ("play_tennis", "watermelon_2_missing", "watermelon_3", "regression_10")
OWN = passengers(0, 40).to_csv(index=False).encode()
WIDGETS = ("selectbox", "button_group", "number_input", "slider", "select_slider", "toggle")
# The screens on which a change is meant for all of them.
SHARED = ("table", "lang", "algorithm", "target", "task", "use-", "cut", "threshold", "bins")


def turn_a_control(tab, rng):
    """Return the control's key."""
    controls = [
        x for kind in WIDGETS for x in tab.app.main.get(kind) if not x.key.startswith("toy")
    ]
    control = rng.choice([x for x in controls if not x.disabled and not x.key.startswith("table")])
    if control.type == "selectbox":
        control.select_index(rng.randrange(len(control.options)))
    elif control.type == "toggle":
        control.set_value(not control.value)
    elif control.type in ("number_input", "slider"):
        least = control.min if control.min is not None and abs(control.min) < 1e9 else 1
        most = control.max if control.max is not None else 1e9
        value = min(least + rng.randrange(4) * control.step, most)
        control.set_value(
            int(value)
            if float(control.step).is_integer() and control.proto.data_type == 0
            else float(value)
        )
    else:
        label = rng.choice(control.options)
        values = [
            *range(60),
            False,
            *SCREENS[tab.session.workspace.screen],
            "en",
            "zh",
            "id3",
            "c45",
            "cart",
        ]
        for value in values:
            try:
                if control.format_func(value) == label:
                    control.set_value(value)
            except (KeyError, IndexError, TypeError, ValueError):
                continue
    tab.run(control)
    return control.key


def elsewhere(tab, screen):
    """The workspace, but for what belongs to one screen, and for which tree was last seen."""
    views = (*SCREENS[screen], "member")
    own = lambda key: key.startswith(f"{screen}.") or key.removeprefix("step.") in views  # noqa: E731
    strip = lambda choices: {k: x for k, x in choices.items() if not own(k) and k != TREE.key}  # noqa: E731
    workspace = tab.session.workspace
    tables = [replace(table, choices=strip(table.choices)) for table in workspace.tables]
    return replace(workspace, screen="", choices=strip(workspace.choices), tables=tables)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.long
def test_after_any_move_a_fresh_visit_shows_the_same_and_a_look_changes_nothing(seed):
    rng, browser = random.Random(seed), Browser()
    tab = browser.open("/beyond?view=forest&trees=3").upload("own.csv", OWN).go("grow")
    tables = [*TABLES, tab.session.workspace.current]
    for _ in range(20):
        move = rng.choice(["screen", "screen", "table", "control", "control", "step", "reload"])
        if move == "screen":
            screen = rng.choice(list(SCREENS))
            before = elsewhere(tab, screen)
            tab.session[VIEW[screen]] = rng.choice(SCREENS[screen])
            assert elsewhere(tab.go(screen), screen) == before
        elif move == "table" and tab.session.view != "impurity":
            tab.set("selectbox", "table", rng.choice(tables))
        elif move == "control":
            turn_a_control(tab, rng)
        elif move == "step" and "step=" in tab.address:
            tab.step_to(rng.randrange(3))
        elif move == "reload":
            tab = browser.open(tab.address)
        tab.run()  # by which a refusal has been said, and has gone
        fresh = deepcopy(browser).open(rng.choice([tab.address, "/"]))
        assert (fresh.address, fresh.text) == (tab.address, tab.text), move


JUNK = [
    "",
    "0",
    "1",
    "2",
    "3",
    "-1",
    "0.5",
    "1e400",
    "nan",
    "9" * 400,
    "x",
    "1,2",
    "true",
    "²",
    "#2",
]
JUNK += [
    "1:width:4",
    "2:edges:a",
    "9:ordinal:7",
    "1@3",
    "0.1:2",
    "1=1,2",
    "<b>",
    "own",
    "served",
    "Wind",
]


@pytest.mark.parametrize("seed", range(60))
def test_any_link_gives_a_screen_or_a_message(seed):
    rng = random.Random(seed)
    screen = rng.choice(list(SCREENS))
    link = {"data": rng.choice([*TABLES, *TABLES, "own", "nothing"]), "trees": "3"}
    link["view"] = rng.choice([*SCREENS[screen], "take"])
    for name in rng.sample([*PARTS, "lesson", "table", "other"], 8):
        valid = DECLARED[name].choices if name in DECLARED else ()
        link[name] = rng.choice([*valid * 9, *JUNK])
    tab = Browser().open(f"/{screen}?{urlencode(link)}")
    assert tab.text
    again = Browser().open(tab.address)
    assert (again.address, list(again.app.toast)) == (tab.address, [])
