import csv
import io

from click.testing import CliRunner

from dtree_core.cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
