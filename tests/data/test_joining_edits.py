"""Two sets of edits that grew from one."""

import random

from dtree_core.data.editing import Edits


def test_edits_of_different_lines_join_as_if_made_one_after_the_other():
    for seed in range(200):
        rng = random.Random(seed)

        def edits(lines, rng=rng):
            cells = {(rng.choice(lines), rng.randrange(2)): str(rng.random()) for _ in range(3)}
            return Edits(tuple((*place, text) for place, text in cells.items()), (lines[0],))

        base, mine, theirs = edits([2, 5, 8]), edits([3, 4, 5]), edits([6, 7, 8])
        joined = base.then(mine).merged(base.then(theirs), base)
        in_turn = base.then(mine).then(theirs)
        assert (set(joined.cells), joined.deleted) == (set(in_turn.cells), (2, 3, 6))


def test_edits_that_disagree_or_both_add_rows_do_not_join():
    assert Edits(((2, 0, "a"),)).merged(Edits(((2, 0, "b"),)), Edits()) is None
    assert Edits(added=1).merged(Edits(added=1), Edits()) is None


def test_an_edit_that_one_side_took_back_stays_out_of_the_join():
    base = Edits(((2, 0, "a"),), deleted=(5,))
    later = Edits(((3, 0, "b"),))
    assert Edits().merged(base.then(later), base) == later
