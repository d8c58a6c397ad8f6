"""Opening a lesson: follow its link, work out its numbers, and check its claims."""

from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import PurePath
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from dtree_core.data.notes import Note, Refusal
from dtree_core.data.reading.reader import file_content
from dtree_core.data.samples import samples
from dtree_core.explain.translator import Translator
from dtree_core.teaching.lesson_facts import (
    Facts,
    check,
    filled,
    round_facts,
    row_facts,
    step_facts,
)
from dtree_core.teaching.lesson_files import Lesson, lesson_files, read_lesson
from dtree_core.teaching.lesson_questions import LessonQuestion, make_question
from dtree_core.teaching.lesson_views import PlainView, cut_view, walk_view
from dtree_core.training.ensemble import EnsembleTraining
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.options import DECLARED
from dtree_core.trees.steps import TreeStep
from dtree_core.ui.state import choices, trees
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.choices import (
    END,
    ENSEMBLES,
    LINKED,
    ROW,
    STEP,
    STRIDE,
    TREE,
    VIEW,
    Choice,
)
from dtree_core.ui.state.ensembles import chosen_ensemble
from dtree_core.ui.state.link import PARTS, Link, follow, screen_parts
from dtree_core.ui.state.source import Source
from dtree_core.ui.state.workspace import Workspace, WorkspaceTable

# The screen of each path that a lesson may link to, and its views that can show a lesson.
_SCREENS = {"": "grow", "grow": "grow", "prune": "prune", "use": "use", "beyond": "beyond"}
_VIEWS = {"grow": ("grow",), "prune": ("steps",), "use": ("predict",), "beyond": ENSEMBLES}
_ENSEMBLE_SETTINGS: tuple[Choice[Any], ...] = (
    choices.TREES,
    choices.MAX_FEATURES,
    choices.RATE,
    choices.DEPTH,
    choices.HELD_OUT,
    choices.SHOW_MAPS,
)
_Timelines = dict[tuple[Source, Algorithm], Timeline]


class OpenLesson(NamedTuple):
    name: str
    lesson: Lesson


@lru_cache(maxsize=256)
def _lesson_workspace(lesson: Lesson, lang: str, change: str = "") -> Workspace:
    """A new workspace at the lesson's link. `change` is a query string that overrides its parts."""
    try:
        address = urlsplit(lesson.link)
    except ValueError:
        raise Refusal("lesson.bad_link") from None
    link = dict(parse_qsl(address.query))
    if change:
        link |= {"step": "", "part": ""}
    link |= dict(parse_qsl(change, keep_blank_values=True)) | {"lang": lang}
    link = {name.replace("-", "_"): text for name, text in link.items() if text}
    screen, name = _SCREENS.get(address.path.strip("/")), link.pop("data", None)
    if not screen or not name:
        raise Refusal("lesson.bad_link")
    if name in samples():
        table = WorkspaceTable.of_sample(name)
    else:
        file = Blob(file_content(str(lesson.path.parent / name)), is_public=True)
        table = WorkspaceTable.of_file(name, Source(file=file))
    link.pop("lesson", None)
    if link.get("step") == "end":
        link["step"] = END
    if screen != "beyond" and link.get("view") == "steps":
        del link["view"]
    workspace = Workspace(lang, (table,), table.id, screen)
    workspace = workspace.with_table(replace(table, rows=len(workspace.problem.table)))
    workspace, faults = follow(workspace, link)
    unknown = [f"{name}={text}" for name, text in link.items() if name not in PARTS]
    if unknown or faults:
        raise Refusal("lesson.link_faults", parts=unknown + faults)
    if workspace.view not in _VIEWS[screen] or workspace[choices.SHOW_MAPS]:
        raise Refusal("lesson.bad_link")
    if screen == "use":  # whose own links name no row
        workspace = workspace.with_choice(ROW, workspace[choices.FOLLOWED_ROW])
    return workspace


def _timeline(workspace: Workspace, known: _Timelines) -> Timeline:
    """The steps of the tree on Grow, Prune or Use."""
    data, options = workspace.problem.data, workspace.table.options
    if workspace.screen == "prune" or (workspace.screen == "use" and workspace[TREE] == "prune"):
        algorithm = trees.pruning_options(options).resolve(data)
    else:
        algorithm = trees.grow_screen_options(options, workspace[STRIDE]).resolve(data)
    if (key := (workspace.table.source, algorithm)) not in known:
        known[key] = Timeline.of(data, algorithm)
    return known[key]


def _step_number(workspace: Workspace, name: str, last: int) -> int:
    number = workspace[STEP[workspace.view]].partition(".")[0]
    if int(number) > last and number != END:
        raise Refusal("lesson.past_the_end", name=name, last=last)
    return min(int(number), last)


def _tree_step(workspace: Workspace, name: str, timeline: Timeline) -> TreeStep:
    first = timeline.n_growth_steps if workspace.screen == "prune" else 0
    part = workspace[STEP[workspace.view]].partition(".")[2]
    number = max(_step_number(workspace, name, timeline.last), first)
    return timeline.step(number, int(part) if part else None)


def _facts_at(workspace: Workspace, name: str, known: _Timelines) -> Facts:
    data, tr = workspace.problem.data, Translator(workspace.lang)
    if workspace.screen in ("grow", "prune"):
        timeline = _timeline(workspace, known)
        return step_facts(timeline, _tree_step(workspace, name, timeline), tr)
    rows, number = data.row_numbers.tolist(), workspace[choices.FOLLOWED_ROW]
    if number not in rows:
        raise Refusal("lesson.link_faults", parts=[f"row={number}"])
    if workspace.screen == "use":
        tree = _timeline(workspace, known).training.pruned.tree()
        return row_facts(tree, data, rows.index(number), tr)
    algorithm, settings = chosen_ensemble(workspace)
    step = _step_number(workspace, name, settings.trees)
    training = EnsembleTraining(data, algorithm, settings)
    for _ in islice(training.steps(), step):
        pass
    return round_facts(training, step, rows.index(number), tr)


@lru_cache(maxsize=64)
def _facts(lesson: Lesson, lang: str) -> dict[str, Facts]:
    """The numbers at each step that the lesson names."""
    known: _Timelines = {}
    return {
        name: _facts_at(_lesson_workspace(lesson, lang, change), name, known)
        for name, change in lesson.steps.items()
    }


@lru_cache(maxsize=16)
def plain_view(lesson: Lesson, lang: str) -> PlainView:
    """What a plain lesson shows: a walk if it links to Predict, and a cut if it links to Grow."""
    workspace, tr = _lesson_workspace(lesson, lang), Translator(lang)
    if workspace.screen not in ("use", "grow"):
        raise Refusal("lesson.bad_switch")
    timeline = _timeline(workspace, {})
    if workspace.screen == "use":
        return walk_view(timeline.training.pruned.tree(), workspace[ROW], tr)
    return cut_view(timeline, _tree_step(workspace, "link", timeline), tr)


@lru_cache(maxsize=64)
def lesson_question(lesson: Lesson, lang: str) -> LessonQuestion | None:
    return make_question(lesson, lang, _facts(lesson, lang), _facts(lesson, "en"))


@lru_cache(maxsize=64)
def lesson_texts(lesson: Lesson, lang: str) -> dict[str, str]:
    """The lesson's texts, with their numbers. A lesson with a false claim is refused."""
    _lesson_workspace(lesson, lang)  # which refuses a bad link
    for claim in lesson.claims:  # on the English names of a sample that has both
        check(claim, _facts(lesson, "en"))
    lesson_question(lesson, lang)  # these two may refuse it too
    if lesson.plain:
        plain_view(lesson, lang)
    return {part: filled(text, _facts(lesson, lang)) for part, text in lesson.wording(lang).items()}


def _read_and_check(name: str, lang: str) -> Lesson:
    if name not in (files := lesson_files()):
        raise Refusal("lesson.unknown", known=list(files))
    lesson = read_lesson(files[name])
    for each in {lang, *lesson.wordings}:
        lesson_texts(lesson, each)
    return lesson


def with_lesson(workspace: Workspace, name: str) -> Workspace:
    """Move a workspace to a lesson's screen, table, settings and step."""
    start = _lesson_workspace(_read_and_check(name, workspace.lang), workspace.lang)
    old = workspace.find(start.current)
    workspace = workspace.with_table(replace(start.table, practice=old.practice if old else ()))
    workspace = replace(workspace, current=start.current, screen=start.screen, lesson=name)
    for choice in (VIEW[start.screen], STRIDE, *(x for x in LINKED if start.view in x.views)):
        workspace = workspace.with_choice(choice, start[choice])
    return workspace


def _subject(workspace: Workspace, lesson: Lesson) -> tuple[object, ...]:
    """All that the lesson's text depends on."""
    view, table = workspace.view, workspace.table
    if view in ENSEMBLES:
        return view, table.source, [workspace[choice] for choice in _ENSEMBLE_SETTINGS]
    tree = workspace[TREE] if view == "predict" else None
    return view, table.source, table.options.without(*lesson.adjustable), tree


def lesson_on_screen(workspace: Workspace) -> OpenLesson | None:
    """The open lesson, for as long as the screen still shows its view, table and settings."""
    if not workspace.lesson:
        return None
    try:
        lesson = _read_and_check(workspace.lesson, workspace.lang)
    except Refusal:  # it has gone, or been changed, since the workspace was stored
        return None
    start = _lesson_workspace(lesson, workspace.lang)
    is_shown = _subject(workspace, lesson) == _subject(start, lesson)
    return OpenLesson(workspace.lesson, lesson) if is_shown else None


def lesson_link(workspace: Workspace, shown: OpenLesson) -> Link:
    """The link to an open lesson, with its adjusted options. `unset` lists those removed."""
    link, unset = {"lesson": shown.name}, []
    start = _lesson_workspace(shown.lesson, workspace.lang).table.options
    for name in shown.lesson.adjustable:
        value = getattr(workspace.table.options, name)
        if value == getattr(start, name):
            continue
        if value is None:
            unset.append(name)
        else:
            link[name] = DECLARED[name].write(value, workspace.problem.data)
    if unset:
        link["unset"] = ",".join(unset)
    return link | screen_parts(workspace)


def lesson_fault(name: str, refusal: Refusal) -> Note:
    args = dict(refusal.note.args)
    if "path" in args:  # a visitor should not see the teacher's folders
        args["path"] = PurePath(str(args["path"])).name
    return Note("lesson.fault", {"name": name, "fault": Note(refusal.note.key, args)})
