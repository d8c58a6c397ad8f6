"""Making and marking a class set, and recording a practice file, each as a whole command."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.homework.students import Solver

DTREE = [sys.executable, "-m", "dtree_core.cli"]
SETS = [(120, []), (120, ["titanic"]), (120, ["watermelon_3"]), (1000, [])]


def seconds(*arguments: object) -> float:
    start = time.perf_counter()
    subprocess.run([*DTREE, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - start


def time_round(folder: Path, n_students: int, table: list[str]) -> None:
    roster, made, answers = folder / "roster.csv", folder / "set", folder / "answers"
    roster.write_text("\n".join(["ID", *map(str, range(n_students))]))
    making = seconds("homework", *table, "--roster", roster, "--algorithm", "id3", "-o", made)
    answers.mkdir()
    for sheet in (made / "sheets").iterdir():
        solver = Solver(sheet.read_text("utf-8"), "id3")
        (answers / f"{sheet.stem}.json").write_bytes(solver.answer_file(solver.right()))
    marking = seconds("mark", made, answers)
    source = table[0] if table else "a subject"
    print(f"{n_students} students, {source}: made in {making:.1f} s, marked in {marking:.1f} s")


def main() -> None:
    for n_students, table in SETS:
        with tempfile.TemporaryDirectory() as folder:
            time_round(Path(folder), n_students, table)
    for table in ("play_tennis", "iris"):
        print(f"Practice file of {table}: {seconds('export', table, '--format', 'practice'):.1f} s")


if __name__ == "__main__":
    main()
