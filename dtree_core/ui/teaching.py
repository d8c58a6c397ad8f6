"""Opening a lesson: follow its link, work out its numbers, and check its claims."""

from functools import lru_cache
from urllib.parse import parse_qsl, urlsplit

from dtree_core.analysis.learning import Study
from dtree_core.analysis.timeline import Timeline
from dtree_core.data.lessons import Lesson, lesson_files, read_lesson
from dtree_core.data.notes import Refusal
from dtree_core.data.reader import read_table
from dtree_core.data.samples import samples
from dtree_core.explain.facts import Facts, check, filled, step_facts
from dtree_core.trees.algorithm import Algorithm
from dtree_core.ui.link import follow
from dtree_core.ui.source import Source, Upload
from dtree_core.ui.visit import END, Begun, Visit

_SCREENS = {"": "grow", "grow": "grow", "prune": "prune"}


def _staged(lesson: Lesson, lang: str, change: str = "") -> Visit:
    """A visit of nobody's, at the lesson's link with some of its parts changed."""
    try:
        address = urlsplit(lesson.link)
    except ValueError:
        raise Refusal("lesson.bad_link") from None
    link = dict(parse_qsl(address.query)) | dict.fromkeys(["step", "part"] if change else [], "")
    link |= dict(parse_qsl(change, keep_blank_values=True)) | {"lang": lang}
    screen, table = _SCREENS.get(address.path.strip("/")), link.pop("data", None)
    if not screen or not table or link.pop("view", "steps") != "steps":
        raise Refusal("lesson.bad_link")
    own = None if table in samples() else Upload(table, read_table(lesson.path.parent / table))
    stage = Visit(lang, Source(own or table), screen=screen)
    link.pop("lesson", None)
    if link.get("step") == "end":
        link["step"] = END
    if faults := follow(stage, {name: text for name, text in link.items() if text}, strict=True):
        raise Refusal("lesson.link_faults", parts=faults)
    return stage


@lru_cache(maxsize=64)
def _facts(lesson: Lesson, lang: str) -> dict[str, Facts]:
    timelines: dict[tuple[str, Algorithm], Timeline] = {}
    facts = {}
    for name, change in lesson.steps.items():
        stage = _staged(lesson, lang, change)
        pruning = stage.screen == "prune"
        algorithm = stage.resolve(stage.pruning if pruning else stage.growing)
        if (key := (repr(stage.source), algorithm)) not in timelines:
            timelines[key] = Timeline(Study(stage.data, algorithm, look_ahead=True), algorithm)
        timeline, (number, _, part) = timelines[key], stage.step.partition(".")
        if int(number) > timeline.last and number != END:
            raise Refusal("lesson.past_the_end", name=name, last=timeline.last)
        step = timeline.step(
            max(int(number), timeline.grown * pruning), int(part) if part else None
        )
        facts[name] = step_facts(timeline, step, stage.words)
    return facts


@lru_cache(maxsize=64)
def told(lesson: Lesson, lang: str) -> dict[str, str]:
    """Its title, text, question and answer. A lesson with a false claim is refused."""
    _staged(lesson, lang)
    for claim in lesson.claims:  # on the English names of a sample that has both
        check(claim, _facts(lesson, "en"))
    return {part: filled(text, _facts(lesson, lang)) for part, text in lesson.wording(lang).items()}


def begin(me: Visit, name: str) -> None:
    """Take a visitor to a lesson. A refusal leaves everything as it was."""
    if name not in (files := lesson_files()):
        raise Refusal("lesson.unknown", known=list(files))
    lesson = read_lesson(files[name])
    for lang in {me.lang, *lesson.wordings}:
        told(lesson, lang)
    stage = _staged(lesson, me.lang)
    me.use(stage.source)
    me.turn_to(screen := str(stage.screen))
    me.show("steps")
    me.options, me.step, me.stride = stage.options, stage.step, stage.stride
    me.lessons_begun += 1
    me.lesson, me.going = Begun(name, lesson, screen, me.source, me.options), screen
