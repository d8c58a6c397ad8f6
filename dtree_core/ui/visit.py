"""What one visitor has chosen. It follows them from screen to screen."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar, cast

import streamlit as st

from dtree_core.analysis.exercises import sample
from dtree_core.analysis.fitted import Fitted
from dtree_core.analysis.holdout import split_rows
from dtree_core.analysis.learning import Study
from dtree_core.analysis.timeline import Timeline
from dtree_core.data.dataset import Dataset
from dtree_core.data.lessons import Lesson
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.table import Table
from dtree_core.data.target import Guess, guess_target
from dtree_core.draw.frames import Frames
from dtree_core.explain.words import Words
from dtree_core.trees.algorithm import Algorithm, Order, Pruning
from dtree_core.trees.options import CHOICES, PRUNING, Options
from dtree_core.ui.many import Many
from dtree_core.ui.source import Source, Upload
from dtree_core.ui.store import Store

T = TypeVar("T")
SCREENS = {  # each with its views
    "data": (),
    "grow": (),
    "prune": ("steps", "limits", "search", "compare", "rows"),
    "use": ("predict", "rules", "why", "good", "drift", "take"),
    "compare": ("beside", "differ", "impurity", "unstable"),
    "practise": ("choose", "check"),
    "beyond": ("fuzzy", "oblique", "forest", "boosting"),
}
END = "9" * 12  # the last step, whatever its number
SHELF = 5  # a visitor keeps this many tables of their own, and as many edited ones
OPENING = {"en": "play_tennis", "zh": "watermelon_2"}  # the first lesson in each language
_shared = Store(most_bytes=512 << 20)


class Place(NamedTuple):
    """A step, said in a way that outlasts a regrowth: a node, and how far into its steps."""

    address: tuple[int, ...]
    offset: int


class Begun(NamedTuple):
    """A lesson, with the screen, table and settings that its words are true of."""

    name: str
    lesson: Lesson
    screen: str
    source: Source
    options: Options


@dataclass
class Visit:
    lang: str
    source: Source
    options: Options = field(default_factory=lambda: Options(algorithm="id3"))
    shelf: list[Source] = field(default_factory=list)  # their own tables, the latest first
    offered: Source | None = None
    refused: tuple[Source, Note] | None = None
    guess: Guess | None = None  # the target of a new upload, while Data is asking about it
    column: int = 0  # the one in hand on Data
    step: str = "0"
    stride: str = "candidate"
    place: Place | None = None  # where to go on from, once the tree has regrown
    screen: str | None = None
    views: Mapping[str, str] = field(default_factory=dict)  # by screen
    chart: str = "leaves"  # what some of Prune's views show
    limit: str = "max_depth"
    searched: tuple[str, str] = ("max_depth", "min_samples_leaf")
    random: bool = False
    tree: str = "grow"  # what Use is about: the screen whose tree was last seen, or "file"
    opened: tuple[str, Fitted, Source | None] | None = None
    new_rows: tuple[str, Table] | None = None
    why: str = "importance"
    rivals: tuple[str, ...] = ("c45", "weka")  # on Compare
    many: Many = field(default_factory=Many)  # on Beyond
    lesson: Begun | None = None
    lessons_begun: int = 0  # each needs a new player, which opens at the lesson's step
    going: str | None = None  # the screen to turn to, for a lesson
    _steps: dict[str | None, str] = field(default_factory=dict)
    _private: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    @property
    def words(self) -> Words:
        return Words(self.lang)

    @property
    def view(self) -> str:
        """Of the screen that is open, if it has any."""
        screen = self.screen or "grow"
        return self.views.get(screen) or next(iter(SCREENS[screen]), "")

    def show(self, view: str) -> None:
        """Turn the screen that has this view to it."""
        (screen,) = (name for name, views in SCREENS.items() if view in views)
        self.views = {**self.views, screen: view}

    @property
    def teaching(self) -> Begun | None:
        """The lesson, for as long as the screen shows what it speaks of."""
        begun, now = self.lesson, (self.screen, self.source, self.options)
        true = begun and (begun.screen, begun.source, begun.options) == now
        return begun if true and self.view in ("", "steps") else None

    @property
    def sample(self) -> str | None:
        return self.source.table if isinstance(self.source.table, str) else None

    @property
    def upload(self) -> Upload | None:
        return self.source.table if isinstance(self.source.table, Upload) else None

    @property
    def title(self) -> str:
        return self.upload.name if self.upload else sample(str(self.sample)).title[self.lang]

    @property
    def table(self) -> Table:
        return self._read()[0]

    @property
    def data(self) -> Dataset:
        return self._read()[1]

    @property
    def algorithm(self) -> Algorithm:
        """How the tree grows, with no pruning but the convention's own."""
        return replace(self.options, **_unset(PRUNING)).resolve(self.data)

    @property
    def order(self) -> Order:
        """Stepping by level needs the tree to grow that way."""
        return Order.LEVEL if self.stride == "level" else self.algorithm.order

    @property
    def growing(self) -> Options:
        """What Grow shows. Only J48 has pruning of its own, which can be changed there."""
        options, bare = self.options, replace(self.options, **_unset(PRUNING))
        if options.like != "weka":
            return bare
        if options.prune == "none":
            return replace(bare, prune="none")
        return replace(bare, raising=options.raising, confidence=options.confidence)

    @property
    def pruning(self) -> Options:
        """What Prune shows. The other methods' options are kept for when they are chosen."""
        options = self.options
        return options.pruned_by(
            options.prune or ("cost-complexity" if options.method == "none" else options.method)
        )

    def resolve(self, options: Options) -> Algorithm:
        return replace(options.resolve(self.data), order=self.order)

    def study(self, algorithm: Algorithm) -> Study:
        """The grown tree, which every pruning of the same rows shares."""
        key = replace(algorithm, pruning=Pruning())
        return self.remember("study", key, lambda: Study(self.data, algorithm, True).grown())

    def frames(self) -> Frames:
        """Of Grow."""
        algorithm = self.resolve(self.growing)
        run = self.remember(
            "timeline", algorithm, lambda: Timeline(self.study(algorithm), algorithm)
        )
        return self.remember("frames", (algorithm, self.lang), lambda: Frames(run, self.words))

    def tuning(self, *names: str) -> tuple[Dataset, Options, Hashable]:
        """The rows and options with which to try values of some options, and a key for them."""
        options = replace(self.options, **_unset(names)).pruned_by("cost-complexity")
        options = replace(options, ccp_alpha=None, rule=None, order=None)
        training = split_rows(self.data, options.resolve(self.data).holdout).training
        return training, options.all_rows(), options

    def apply(self, values: Mapping[str, float]) -> None:
        """Use what a sweep or a search has found, and show the tree that it gives."""
        self.set(prune="cost-complexity" if "ccp_alpha" in values else "none", **values)
        self.show("steps")
        self.step = END

    def turn_to(self, screen: str) -> None:
        """Each screen keeps its own step."""
        if self.screen not in (None, screen):
            self._steps[self.screen] = self.step
            self.step = self._steps.get(screen, "0")
        self.screen = screen
        if screen != "data":
            self.guess = None
        if screen in ("grow", "prune"):
            self.tree = screen

    def _read(self) -> tuple[Table, Dataset]:
        return self.remember("read", (), lambda: self.source.read(self.lang))

    def remember(self, slot: str, key: Hashable, make: Callable[[], T]) -> T:
        """Make something from the table once: for everyone, unless the table is their own."""
        if self.upload and not self.upload.served:
            return self.privately(slot, key, make)
        lang = self.lang if self.sample else None  # a sample's labels may be translated
        reading = repr(replace(self.source, table=""))
        return _shared.get((slot, self.source.table, reading, lang, repr(key)), make)

    def privately(self, slot: str, key: Hashable, make: Callable[[], T]) -> T:
        if slot not in self._private or self._private[slot][0] != (self.source, key):
            self._private.pop(slot, None)  # free the old one first
            self._private[slot] = (self.source, key), make()
        return cast(T, self._private[slot][1])

    def use(self, source: Source) -> None:
        """Change the table or how it is read. A refusal leaves everything as it was."""
        read, was = source.read(self.lang), self.source
        classes = self.data.classes, len(self.data)
        renamed = replace(source, class_names=()) == replace(was, class_names=())
        if source.table is not was.table:
            self._private.clear()
            self.guess = None
        self.source, self.refused = source, None
        if upload := self.upload:
            # A table replaces its earlier versions, but not the one that it was edited from.
            others = [own for own in self.shelf if not _same_table(own, upload)]
            self.shelf = [source, *others]
            for edited in (False, True):  # so that no number of new tables pushes out an edit
                alike = [own for own in self.shelf if bool(_original(own)) == edited]
                self.shelf = [own for own in self.shelf if own not in alike[SHELF:]]
        self.remember("read", (), lambda: read)
        if renamed and source != was and not isinstance(self.options.class_weight, str):
            return  # the tree is the same
        same = classes == (self.data.classes, len(self.data))
        self.set(
            force=None,
            sets=None,
            **_unset([] if same else ["class_weight", "validation_rows", "test_rows", "ccp_alpha"]),
        )

    def take_offer(self) -> None:
        """Read what a widget has offered. That can be slow, so it is not done in a callback."""
        if not (source := self.offered):
            return
        try:
            guess = None
            if source.target is None and source.is_file:
                table = source.cells(self.lang)
                guess = guess_target(table)
                source = replace(source, target=table.names.index(guess.name))
            if source.table is self.source.table and source.target == self.source.target:
                guess = guess or self.guess
            self.use(source)
            self.guess = guess
        except Refusal as refusal:
            self.refused = source, refusal.note
        self.offered = None

    def set(self, **changes: Any) -> None:
        """Change some options, and drop any other that no longer fits."""
        data, options = self.data, replace(self.options, **changes)
        if not data.classes:
            options = replace(options, purity=None, class_weight=None)
        for name in filter(CHOICES.__contains__, options.given()):
            if getattr(options, name) not in options.offered(name, data):
                options = replace(options, **_unset(PRUNING if name == "prune" else [name]))
        if options.splits != "fuzzy":
            options = replace(options, overlap=None, sets=None)
        if not options.member:
            options = replace(options, max_features=None)
        if changes.keys() & {
            "splits",
            "member",
            "like",
            "algorithm",
            "criterion",
            "categories",
            "gaps",
        }:
            options = replace(options, force=None)
        if changes.keys() - set(PRUNING):
            self._steps.clear()
        self.options, self.step = replace(options, algorithm=options.base.name), "0"

    def reset(self) -> None:
        self.set(**_unset(self.options.given().keys() - {"algorithm", *PRUNING}))


def _original(own: Source) -> Source | None:
    return own.table.original if isinstance(own.table, Upload) else None


def _same_table(own: Source, upload: Upload) -> bool:
    edits_of = _original(own)
    return own.table is upload or (edits_of is not None and edits_of is upload.original)


def _unset(names: Iterable[str]) -> dict[str, Any]:
    return dict.fromkeys(names)


def visit() -> Visit:
    me: Visit = st.session_state["visit"]
    return me
