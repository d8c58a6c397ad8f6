"""Sorts the files that were handed in: one for each student is marked, and the rest are named."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Annotated, NamedTuple

import msgspec

from dtree_core.data.notes import Note
from dtree_core.data.table import excerpt
from dtree_core.homework import class_set
from dtree_core.homework.class_set import ClassSet, StoredFormat, stored_format
from dtree_core.trees.cancellation import checkpoint

FORMAT, VERSION = "dtree-answers", 1
MAX_BYTES = 100_000  # of an answer file, which has a few hundred
MAX_SET_BYTES = 10_000_000
MAX_ZIP_BYTES, MAX_MEMBERS, MAX_INNER_MEMBERS = 1_000_000_000, 20_000, 50
BOM = b"\xef\xbb\xbf"


class AnswerFile(StoredFormat, frozen=True):
    student: str
    sheet: str  # its `ClassSet.sheet_id`
    saved: Annotated[datetime, msgspec.Meta(tz=True)]
    answers: dict[str, str]


class HandedIn(NamedTuple):
    name: str
    content: bytes | None  # None if it cannot be read


class Submission(NamedTuple):
    file_name: str
    file: AnswerFile


def _unzipped(name: str, content: bytes, is_inner: bool) -> Iterator[HandedIn]:
    """A learning platform gives all the submissions as a zip file, and a student's may be one."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        if len(members) > (MAX_INNER_MEMBERS if is_inner else MAX_MEMBERS):
            raise zipfile.BadZipFile
        if any(PurePosixPath(member.filename).name == "moodle.xml" for member in members):
            members = [x for x in members if x.filename.endswith(".json")]  # it is a class set
        for member in members:
            checkpoint()
            path = PurePosixPath(member.filename)
            if path.name.startswith("."):  # macOS adds these
                continue
            is_zip = path.suffix.lower() == ".zip" and not is_inner
            most = MAX_SET_BYTES if is_zip or path.name == class_set.FILE_NAME else MAX_BYTES
            try:
                with archive.open(member) as file:
                    own = file.read(most + 1)
            except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError):
                yield HandedIn(f"{name}/{path}", None)
                continue
            if is_zip:
                yield from unpacked(f"{name}/{path}", own, is_inner=True)
            else:
                yield HandedIn(f"{name}/{path}", own)


def unpacked(name: str, content: bytes, is_inner: bool = False) -> Iterator[HandedIn]:
    """A file or, if it is a zip file, its members."""
    if not name.lower().endswith(".zip"):
        yield HandedIn(name, content)
        return
    try:
        yield from _unzipped(name, content, is_inner)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        yield HandedIn(name, None)


def read_paths(paths: Iterable[Path]) -> Iterator[HandedIn]:
    """Files, zip files, and all that is in folders."""
    for path in paths:
        if path.is_dir():
            yield from read_paths(x for x in sorted(path.iterdir()) if x.name[0] != ".")
            continue
        try:
            with path.open("rb") as file:
                content = file.read(
                    MAX_ZIP_BYTES if path.suffix.lower() == ".zip" else MAX_BYTES + 1
                )
        except OSError:
            yield HandedIn(str(path), None)
        else:
            yield from unpacked(str(path), content)


def _read(content: bytes | None) -> AnswerFile | str:
    """An answer file, or the catalogue's key for why this is not one."""
    if content is None:
        return "unreadable"
    content = content.removeprefix(BOM)
    if content.startswith(b"PK"):  # a zip file, or a document that is one
        return "foreign"
    if b"data-sheet=" in content:
        return "sheet"
    stored = stored_format(content) if len(content) <= MAX_BYTES else None
    if stored and stored.format == FORMAT and stored.version > VERSION:
        return "newer"
    if not content.strip() or FORMAT.encode() in content:
        try:
            return msgspec.json.decode(content[:MAX_BYTES], type=AnswerFile)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return "damaged"
    return "foreign"


def sort_files(
    homework: ClassSet, files: Iterable[HandedIn]
) -> tuple[dict[str, Submission], list[Note]]:
    """Each student's last file that has answers, by ID, and a note on every other file."""
    sheets = {student.id: homework.sheet_id(student) for student in homework.students}
    by_student: dict[str, list[Submission]] = defaultdict(list)
    notes = []
    for name, content in files:
        file = _read(content)
        if isinstance(file, str):
            notes.append(Note(f"handed_in.{file}", {"file": name}))
        elif sheets.get(file.student) != file.sheet:
            key = "other_set" if file.student in sheets else "stranger"
            notes.append(Note(f"handed_in.{key}", {"file": name, "id": excerpt(file.student)}))
        else:
            by_student[file.student].append(Submission(name, file))
    marked = {}
    for id, submissions in by_student.items():
        marked[id] = last = max(submissions, key=lambda x: (bool(x.file.answers), x.file.saved))
        for other in submissions:
            if other is not last:
                key = "copy" if other.file.answers == last.file.answers else "earlier"
                key = key if other.file.answers else "blank"
                facts = {"file": other.file_name, "id": id, "marked": last.file_name}
                notes.append(Note(f"handed_in.{key}", facts))
    if missing := [id for id in sheets if id not in marked]:
        notes.append(Note("handed_in.missing", {"n": len(missing), "ids": missing}))
    return marked, notes
