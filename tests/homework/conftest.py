from functools import cache

import pytest

from tests.homework.commands import run


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """The folder of a class set of six, made once for each table and algorithm."""

    @cache
    def make(algorithm, *more):
        folder = tmp_path_factory.mktemp("set")
        (folder / "roster.csv").write_text("ID\n" + "\n".join(f"00{n}" for n in range(6)))
        result = run(
            "homework",
            "--roster",
            folder / "roster.csv",
            "--algorithm",
            algorithm,
            "-o",
            folder,
            *more,
        )
        assert result.exit_code == 0, result.output
        return folder

    return make
