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


class Staged(NamedTuple):
    name: str
    lesson: Lesson


@lru_cache(maxsize=256)
def _stage(lesson: Lesson, lang: str, change: str = "") -> Workspace:
    """A workspace of nobody's, at the lesson's link with some of its parts changed."""
    try:
        address = urlsplit(lesson.link)
    except ValueError:
        raise Refusal("lesson.bad_link") from None
    link = dict(parse_qsl(address.query)) | dict.fromkeys(["step", "part"] if change else [], "")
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
    stage = Workspace(lang, (table,), table.id, screen)
    stage = stage.with_table(replace(table, rows=len(stage.problem.table)))
    stage, faults = follow(stage, link)
    if faults := [f"{name}={text}" for name, text in link.items() if name not in PARTS] + faults:
        raise Refusal("lesson.link_faults", parts=faults)
    return stage


@lru_cache(maxsize=64)
def _facts(lesson: Lesson, lang: str) -> dict[str, Facts]:
    timelines: dict[tuple[Source, Algorithm], Timeline] = {}
    facts = {}
    for name, change in lesson.steps.items():
        stage = _stage(lesson, lang, change)
        data, options, pruning = stage.problem.data, stage.table.options, stage.screen == "prune"
        if pruning:
            algorithm = trees.pruning(options).resolve(data)
        else:
            algorithm = trees.on_grow(options, stage[STRIDE]).resolve(data)
        if (key := (stage.table.source, algorithm)) not in timelines:
            timelines[key] = Timeline.of(data, algorithm)
        timeline, (number, _, part) = timelines[key], stage[STEP[stage.view]].partition(".")
        if int(number) > timeline.last and number != END:
            raise Refusal("lesson.past_the_end", name=name, last=timeline.last)
        step = timeline.step(
            max(int(number), timeline.n_growth_steps * pruning), int(part) if part else None
        )
        facts[name] = step_facts(timeline, step, Translator(lang))
    return facts


@lru_cache(maxsize=64)
def told(lesson: Lesson, lang: str) -> dict[str, str]:
    """Its title, text, question and answer. A lesson with a false claim is refused."""
    _stage(lesson, lang)
    for claim in lesson.claims:  # on the English names of a sample that has both
        check(claim, _facts(lesson, "en"))
    return {part: filled(text, _facts(lesson, lang)) for part, text in lesson.wording(lang).items()}


def _checked(name: str, lang: str) -> Lesson:
    if name not in (files := lesson_files()):
        raise Refusal("lesson.unknown", known=list(files))
    lesson = read_lesson(files[name])
    for each in {lang, *lesson.wordings}:
        told(lesson, each)
    return lesson


def begun(workspace: Workspace, name: str) -> Workspace:
    """At a lesson's screen, table, settings and step."""
    stage = _stage(_checked(name, workspace.lang), workspace.lang)
    kept = workspace.find(stage.current)
    workspace = workspace.with_table(replace(stage.table, practice=kept.practice if kept else ()))
    workspace = replace(workspace, current=stage.current, screen=stage.screen, lesson=name)
    return workspace.chosen(VIEW[stage.screen], stage.view).chosen(STRIDE, stage[STRIDE])


def lesson_on_screen(workspace: Workspace) -> Staged | None:
    """The lesson, for as long as the screen shows what it speaks of."""
    if not workspace.lesson:
        return None
    try:
        lesson = _checked(workspace.lesson, workspace.lang)
    except Refusal:  # it has gone, or been changed, since the workspace was stored
        return None
    stage = _stage(lesson, workspace.lang)
    shown, meant = ((w.view, w.table.source, w.table.options) for w in (workspace, stage))
    return Staged(workspace.lesson, lesson) if shown == meant else None


def lesson_fault(name: str, refusal: Refusal) -> Note:
    args = dict(refusal.note.args)
    if "path" in args:  # the teacher's folders are no business of a visitor's
        args["path"] = PurePath(str(args["path"])).name
    return Note("lesson.fault", {"name": name, "fault": Note(refusal.note.key, args)})
