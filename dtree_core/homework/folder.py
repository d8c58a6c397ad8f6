"""The files of a class set, and the folder that holds them."""

from pathlib import Path

from dtree_core.data.digits import exact_text
from dtree_core.data.notes import Refusal
from dtree_core.export.printing import page
from dtree_core.export.writing import refusing_failure, write
from dtree_core.homework.answer_files import MAX_SET_BYTES, read_paths
from dtree_core.homework.canvas import canvas_zip
from dtree_core.homework.class_set import FILE_NAME, ClassSet, Student, dump_set, load_set
from dtree_core.homework.keys import WorkedKey, key_csv
from dtree_core.homework.moodle import moodle_xml
from dtree_core.homework.roster import file_stem
from dtree_core.homework.sheet import Sheet
from dtree_core.homework.sheet_page import printable_page, sheet_page
from dtree_core.homework.spreadsheet import spreadsheet
from dtree_core.homework.zipping import zipped
from dtree_core.trees.cancellation import Progress, no_progress

OWN_NAMES = ("sheets", "tables", "keys", "print.html", "key.csv", "moodle.xml", "canvas.zip")


def _table_csv(class_set: ClassSet, student: Student) -> bytes:
    columns, lines = class_set.columns, []
    for row in student.variant.rows:
        cells = zip(columns, row, strict=True)
        lines.append([own.labels[int(x)] if own.labels else exact_text(x) for own, x in cells])
    return spreadsheet([column.name for column in columns], lines)


def set_files(class_set: ClassSet, progress: Progress = no_progress) -> dict[str, bytes]:
    """By their paths in the folder."""
    files, sheets = {FILE_NAME: dump_set(class_set)}, list[Sheet]()
    for student in class_set.students:
        progress(len(sheets) / (len(class_set.students) * 1.2))  # the rest is for the whole class
        sheet, stem = Sheet(class_set, student), file_stem(student.id)
        sheets.append(sheet)
        files[f"sheets/{stem}.html"] = sheet_page(sheet).encode()
        files[f"tables/{stem}.csv"] = _table_csv(class_set, student)
        files[f"keys/{stem}.html"] = page(WorkedKey(sheet)).encode()
    files["print.html"] = printable_page(sheets).encode()
    files["key.csv"] = key_csv(sheets)
    files["moodle.xml"] = moodle_xml(sheets)
    files["canvas.zip"] = canvas_zip(sheets)
    return files


def set_zip(class_set: ClassSet, progress: Progress) -> bytes:
    return zipped(set_files(class_set, progress))


def read_set(path: Path) -> ClassSet:
    """From its folder, its `set.json`, or the zip file that the app gives."""
    if path.suffix.lower() == ".zip" and path.is_file():
        own = (content for name, content in read_paths([path]) if name.endswith(f"/{FILE_NAME}"))
        return load_set(next(own, None) or b"")
    try:
        with (path / FILE_NAME if path.is_dir() else path).open("rb") as file:
            return load_set(file.read(MAX_SET_BYTES))
    except OSError:
        raise Refusal("homework.no_set", folder=str(path)) from None


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be made, or whose own files a set would replace."""
    with refusing_failure(folder):
        if folder.exists() and not (folder / FILE_NAME).exists():
            for path in folder.iterdir():
                if path.name in OWN_NAMES:
                    raise Refusal("homework.folder_in_use", folder=str(folder), name=path.name)


def write_set(class_set: ClassSet, folder: Path, progress: Progress = no_progress) -> None:
    """An earlier set is replaced only if all its sheets stay, so that they can be marked."""
    if (folder / FILE_NAME).exists():
        old = read_set(folder)
        if not set(map(old.sheet_id, old.students)) <= set(
            map(class_set.sheet_id, class_set.students)
        ):
            raise Refusal("homework.other_set", folder=str(folder))
    for name, content in set_files(class_set, progress).items():
        with refusing_failure(folder):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write(folder / name, content)
