"""Opening a lesson: follow its link, work out its numbers, and check its claims."""

from dataclasses import replace
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from dtree_core.data.notes import Note, Refusal
from dtree_core.data.reading.reader import file_content
from dtree_core.data.samples import samples
from dtree_core.explain.translator import Translator
from dtree_core.teaching.lesson_facts import Facts, check, filled, step_facts
from dtree_core.teaching.lesson_files import Lesson, lesson_files, read_lesson
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import Algorithm
from dtree_core.ui.state import trees
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.choices import END, STEP, STRIDE, VIEW
from dtree_core.ui.state.link import PARTS, follow
from dtree_core.ui.state.source import Source
from dtree_core.ui.state.workspace import Workspace, WorkspaceTable

_SCREENS = {"": "grow", "grow": "grow", "prune": "prune"}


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
    if not screen or not name or link.pop("view", "steps") != "steps":
        raise Refusal("lesson.bad_link")
    if name in samples():
        table = WorkspaceTable.of_sample(name)
    else:
        file = Blob(file_content(str(lesson.path.parent / name)), is_public=True)
        table = WorkspaceTable.of_file(name, Source(file=file))
    link.pop("lesson", None)
    if link.get("step") == "end":
        link["step"] = END
    workspace = Workspace(lang, (table,), table.id, screen)
    workspace = workspace.with_table(replace(table, rows=len(workspace.problem.table)))
    workspace, faults = follow(workspace, link)
    unknown = [f"{name}={text}" for name, text in link.items() if name not in PARTS]
    if unknown or faults:
        raise Refusal("lesson.link_faults", parts=unknown + faults)
    return workspace


@lru_cache(maxsize=64)
def _facts(lesson: Lesson, lang: str) -> dict[str, Facts]:
    """The numbers at each step that the lesson names."""
    timelines: dict[tuple[Source, Algorithm], Timeline] = {}
    facts = {}
    for name, change in lesson.steps.items():
        workspace = _lesson_workspace(lesson, lang, change)
        data, options = workspace.problem.data, workspace.table.options
        if pruning := workspace.screen == "prune":
            algorithm = trees.pruning_options(options).resolve(data)
        else:
            algorithm = trees.grow_screen_options(options, workspace[STRIDE]).resolve(data)
        if (key := (workspace.table.source, algorithm)) not in timelines:
            timelines[key] = Timeline.of(data, algorithm)
        timeline = timelines[key]
        number, _, part = workspace[STEP[workspace.view]].partition(".")
        if int(number) > timeline.last and number != END:
            raise Refusal("lesson.past_the_end", name=name, last=timeline.last)
        first = timeline.n_growth_steps if pruning else 0
        step = timeline.step(max(int(number), first), int(part) if part else None)
        facts[name] = step_facts(timeline, step, Translator(lang))
    return facts


@lru_cache(maxsize=64)
def lesson_texts(lesson: Lesson, lang: str) -> dict[str, str]:
    """The lesson's title, text, question and answer. A lesson with a false claim is refused."""
    _lesson_workspace(lesson, lang)  # which refuses a bad link
    for claim in lesson.claims:  # on the English names of a sample that has both
        check(claim, _facts(lesson, "en"))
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
    return workspace.with_choice(VIEW[start.screen], start.view).with_choice(STRIDE, start[STRIDE])


def lesson_on_screen(workspace: Workspace) -> OpenLesson | None:
    """The open lesson, for as long as the screen still shows its view, table and settings."""
    if not workspace.lesson:
        return None
    try:
        lesson = _read_and_check(workspace.lesson, workspace.lang)
    except Refusal:  # it has gone, or been changed, since the workspace was stored
        return None
    start = _lesson_workspace(lesson, workspace.lang)
    shown, meant = ((w.view, w.table.source, w.table.options) for w in (workspace, start))
    return OpenLesson(workspace.lesson, lesson) if shown == meant else None


def lesson_fault(name: str, refusal: Refusal) -> Note:
    args = dict(refusal.note.args)
    if "path" in args:  # a visitor should not see the teacher's folders
        args["path"] = PurePath(str(args["path"])).name
    return Note("lesson.fault", {"name": name, "fault": Note(refusal.note.key, args)})
