"""The course: the supplied lessons in order, and those that a visitor has passed."""

from dataclasses import replace

from dtree_core.data.notes import Note
from dtree_core.teaching.lesson_files import course
from dtree_core.ui.state.workspace import Workspace


def with_passed(workspace: Workspace, name: str) -> Workspace:
    return replace(workspace, passed=tuple(sorted({*workspace.passed, name})))


def remaining(workspace: Workspace) -> list[str]:
    """The lessons of the course that are not yet passed, in order."""
    return [name for name in course() if name not in workspace.passed]


def lesson_after(workspace: Workspace, name: str) -> str | None:
    """The next lesson of the course. After the last comes the first one that was skipped."""
    later = course()[course().index(name) + 1 :]
    return next((each for each in (*later, *remaining(workspace)) if each != name), None)


def progress_note(workspace: Workspace) -> Note:
    n = len(course())
    return Note("course.progress", {"passed": n - len(remaining(workspace)), "n": n})
