"""Makes a class set: a different table for each student, all of the same difficulty."""

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Note, Refusal
from dtree_core.homework.class_set import FORMAT, VERSION, ClassSet, Row, Student
from dtree_core.homework.roster import Roster
from dtree_core.homework.settings import ROWS, HomeworkSettings
from dtree_core.homework.sources import (
    USUAL_FEATURES,
    VALIDATION_ROWS,
    OwnTable,
    RowSource,
    Subject,
    usable_columns,
)
from dtree_core.homework.variants import Flaw, draw_variant
from dtree_core.teaching.exercises import SPLITS
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.compilation.compiler import WORTH_LOADING, prepare_for

PILOT_DRAWS = 500
ENOUGH = 4  # good tables in the pilot. With fewer, a class's worth would take minutes.
GOOD = 10  # with fewer, other columns and numbers of rows are tried first
PLENTY = 30  # the pilot ends once one number of splits has so many
USUAL_SPLITS = 3
PATIENCE = 3  # times the draws that the pilot promised, after which the tables have run out
MAX_PILOTS = 5  # for one number of rows, each with other columns
ROWS_TO_TRY = (12, 10, 8, 16)  # a short table has more ways to give fewer; more rows tie less


class Pilot(NamedTuple):
    """A trial run, which finds whether a source gives good tables, and with how many splits."""

    source: RowSource
    splits: int
    n_good: int
    n_draws: int
    flaws: Counter[Flaw]

    @property
    def capacity(self) -> float:
        """About how many different good tables can be found. The last third would take too long."""
        return self.source.n_tables * self.n_good / self.n_draws * 2 / 3

    @property
    def worst_column(self) -> int | None:
        """The feature that spoils the most tables."""
        blame = Counter[int]()
        for flaw, n in self.flaws.items():
            blame.update(dict.fromkeys(flaw.columns, n))
        del blame[len(self.source.columns) - 1]
        return blame.most_common(1)[0][0] if blame else None

    def refusal(self) -> Refusal:
        kinds = Counter(flaw.kind for flaw in self.flaws.elements())
        kind, n = kinds.most_common(1)[0]
        commonest = next(flaw for flaw, _ in self.flaws.most_common() if flaw.kind == kind)
        columns = [self.source.columns[place].name for place in commonest.columns]
        cause = Note(f"flaw.{kind}", {"columns": columns})
        facts = {"draws": PILOT_DRAWS, "rows": self.source.n_rows, "good": self.n_good}
        return Refusal("homework.unsuitable", n=n, cause=cause, **facts)


def _pilot(source: RowSource, settings: HomeworkSettings) -> Pilot:
    allowed = [settings.splits] if settings.splits else list(SPLITS)
    random, good, flaws = Random(settings.seed), Counter[int](), Counter[Flaw]()
    while (n_draws := good.total() + flaws.total()) < PILOT_DRAWS and PLENTY not in good.values():
        drawn = draw_variant(source, settings, allowed, random)
        if isinstance(drawn, Flaw):
            flaws[drawn] += 1
        else:
            good[drawn[1]] += 1
    splits = max(allowed, key=good.__getitem__)
    if good[USUAL_SPLITS] >= max(ENOUGH, good[splits] / 4):
        splits = USUAL_SPLITS
    return Pilot(source, splits, good[splits], n_draws, flaws)


def _pilots_of_table(data: Dataset, settings: HomeworkSettings) -> Iterator[Pilot]:
    """Start with the features of highest gain. Then replace the one that spoils most tables."""
    usable, least = usable_columns(data), settings.features or 2
    if len(usable.features) < least:
        raise Refusal("homework.fewer_features", n=len(usable.features), asked=least)
    order = {name: place for place, name in enumerate(data.feature_names)}
    n_spare = VALIDATION_ROWS if "pruning" in settings.marks else 0
    sources = []
    for n_rows in [settings.rows] if settings.rows else ROWS_TO_TRY:
        features = list(usable.features)
        for _ in range(min(MAX_PILOTS, len(features) - least + 1)):
            chosen = features[: settings.features or USUAL_FEATURES]
            chosen.sort(key=lambda column: order.get(column.name, 0))
            sources.append(source := OwnTable(data, [*chosen, usable.target], n_rows))
            if len(source) < n_rows + n_spare:
                break
            yield (pilot := _pilot(source, settings))
            if (worst := pilot.worst_column) is None:
                break
            features.remove(chosen[worst])
    if all(len(source) < source.n_rows + n_spare for source in sources):
        key = "homework.few_rows_to_prune" if n_spare else "homework.few_rows"
        raise Refusal(key, n=len(sources[0]), needed=(settings.rows or ROWS[0]) + n_spare)


def _students(
    pilot: Pilot, roster: Roster, settings: HomeworkSettings, progress: Progress
) -> list[Student]:
    """Each has draws of their own, so adding students at the end changes no one else's table.

    The list stops short if the different tables run out.
    """
    students: list[Student] = []
    taken: set[tuple[Row, ...]] = set()
    allowance = PATIENCE * pilot.n_draws // pilot.n_good  # for each student
    draws_left = 10 * allowance  # so that bad luck at the start ends nothing
    for id, name in roster.students:
        progress(len(students) / len(roster.students))
        random = Random(f"{settings.seed}/{id}")
        draws_left += allowance
        while draws_left:
            draws_left -= 1
            drawn = draw_variant(pilot.source, settings, [pilot.splits], random)
            if not isinstance(drawn, Flaw) and (rows := tuple(sorted(drawn[0].rows))) not in taken:
                taken.add(rows)
                students.append(Student(id, name, drawn[0]))
                break
        else:
            break
    return students


def _good_ones_first(pilots: Iterable[Pilot]) -> Iterator[Pilot]:
    others = []
    for pilot in pilots:
        if pilot.n_good >= GOOD:
            yield pilot
        else:
            others.append(pilot)
    yield from sorted(others, key=lambda pilot: -pilot.n_good)


def _first_that_serves(
    pilots: Iterable[Pilot], roster: Roster, settings: HomeworkSettings, progress: Progress
) -> tuple[Pilot, list[Student]]:
    tried, most, n_students = [], 0, len(roster.students)
    for pilot in _good_ones_first(pilots):
        tried.append(pilot)
        if pilot.n_good < ENOUGH:
            continue
        if pilot.capacity < n_students:
            most = max(most, int(pilot.capacity))
            continue
        students = _students(pilot, roster, settings, progress)
        if len(students) == n_students:
            return pilot, students
        most = max(most, len(students))
    raise Refusal("homework.too_few", n=most, students=n_students) if most else tried[0].refusal()


def make_set(
    table: Dataset | str | None,
    roster: Roster,
    settings: HomeworkSettings,
    progress: Progress = no_progress,
) -> tuple[ClassSet, list[Note]]:
    """From the teacher's table or a subject's name. The notes say what the set is made of."""
    prepare_for(WORTH_LOADING)  # thousands of small trees are grown
    if isinstance(table, Dataset):
        pilots = _pilots_of_table(table, settings)
    else:
        pilots = iter([_pilot(Subject(table, settings), settings)])
    pilot, students = _first_that_serves(pilots, roster, settings, progress)
    source = pilot.source
    class_set = ClassSet(
        format=FORMAT,
        version=VERSION,
        seed=settings.seed,
        lang=settings.lang,
        algorithm=settings.algorithm,
        marks=dict(settings.marks),
        splits=pilot.splits,
        columns=source.columns,
        students=tuple(students),
    )
    *features, target = (column.name for column in source.columns)
    who = {"n": len(students), "heading": roster.heading, "first": students[0].id}
    what = {"rows": source.n_rows, "features": features, "target": target, "splits": pilot.splits}
    return class_set, [Note("homework.students", who), Note("homework.tables", what), *source.notes]
