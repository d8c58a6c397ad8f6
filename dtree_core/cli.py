"""The `dtree` command. Each command imports what it needs, so that `--help` answers at once."""

import io
import json
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dtree_core.data.notes import Refusal
from dtree_core.explain.words import LANGUAGES, Words

if TYPE_CHECKING:
    from dtree_core.data.dataset import Dataset
    from dtree_core.data.table import Table

Command = Callable[..., None]


def _options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _column(name: str, text: str) -> Callable[[Command], Command]:
    return click.option(name, multiple=True, metavar="COLUMN", help=f"{text} Repeatable.")


def _pairs(name: str, metavar: str, text: str) -> Callable[[Command], Command]:
    def read(context: click.Context, option: click.Parameter, typed: tuple[str, ...]) -> object:
        if not all("=" in item for item in typed):
            raise click.BadParameter(f"write it as {metavar}")
        pairs = dict(item.split("=", 1) for item in typed)
        return {k: re.split("[,，]", v) for k, v in pairs.items()} if name == "--ordinal" else pairs

    return click.option(
        name, multiple=True, metavar=metavar, callback=read, help=f"{text} Repeatable."
    )


def _own_lessons(context: click.Context, option: click.Parameter, folder: str | None) -> None:
    if folder:
        from dtree_core.data.lessons import OWN_FOLDER

        os.environ[OWN_FOLDER] = folder


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
lessons_option = click.option(
    "--lessons",
    type=click.Path(exists=True, file_okay=False, resolve_path=True),
    callback=_own_lessons,
    expose_value=False,
    help="A folder of your own lessons.",
)
layout_options = _options(
    click.option("--encoding", help="Of a text file, such as gb18030."),
    click.option("--separator", metavar="CHARACTER|tab|space"),
    click.option("--sheet", help="Of a workbook. Default: the first with a table."),
    click.option("--header", type=int, metavar="LINE", help="Where the names are; 0 for nowhere."),
    click.option("--decimal", metavar=".|,", help="For numbers such as 1,250 that fit both."),
    click.option("--lang", type=click.Choice(list(LANGUAGES)), default="en"),
)
reading_options = _options(
    click.argument("table"),
    click.option("--target", metavar="COLUMN", help="What to predict. Default: the last column."),
    _column("--numeric", "Read a column as numbers."),
    _column("--categorical", "Read a column as categories."),
    _column("--ignore", "Leave a column out."),
    click.option("--task", metavar="classification|regression", help="Default: by the target."),
    click.option("--class-threshold", type=float, help="Cut a numeric target into two classes."),
    _pairs("--class-names", "CLASS=NAME", "Call a class by another name, as 0=died."),
    click.option("--weight", metavar="COLUMN", help="Take each row's weight from a column."),
    _pairs("--ordinal", "COLUMN=A,B,…", "Put a column's values in order."),
    _pairs("--bins", "COLUMN=RULE", "Bin a column by width:N, frequency:N or edges such as 18,65."),
    _column("--target-encode", "Replace categories by their mean target."),
    layout_options,
    click.option("--keep-case", is_flag=True, help="Yes and yes are different values."),
    click.option("--missing", multiple=True, metavar="TEXT", help="Another gap marker."),
    click.option("--not-missing", multiple=True, metavar="TEXT", help="A marker that is a value."),
)
growing_options = _options(
    click.option("--algorithm", metavar="id3|c45|cart", help="Default: cart."),
    click.option(
        "--criterion",
        metavar="gain|gain-ratio|gini|error|squared-error",
        help="Default: the algorithm's own.",
    ),
    click.option("--like", metavar="textbook|weka|sklearn|rpart", help="Whose answer to give."),
    click.option(
        "--categories",
        metavar="values|subsets|one-vs-rest|one-hot|ordinal",
        help="How to split a column of categories.",
    ),
    click.option("--gaps", metavar="keep|drop|fill", help="What to do with gaps before growing."),
    click.option("--class-weight", metavar="balanced|CLASS=W,…", help="Weigh the classes."),
    click.option("--quantiles", type=int, help="Try thresholds only at a node's N-quantiles."),
    click.option("--splits", metavar="crisp|fuzzy|oblique", help="How to split numbers."),
    click.option("--overlap", type=float, help="Of fuzzy sets, from 0 to 1. Default: 0.5."),
    click.option("--sets", metavar="COLUMN=A,B,C,D;…", help="The corners of fuzzy sets."),
    click.option("--ensemble", metavar="forest|boosting", help="Learn many trees."),
    click.option("--trees", type=int, help="Of a forest, or rounds of boosting. Default: 100."),
    click.option("--max-features", type=int, help="Columns offered at each node of a forest."),
    click.option("--learning-rate", type=float, help="Of boosting. Default: 0.1."),
    click.option("--member", type=int, help="Grow just this tree of a forest, from 1."),
    click.option("--order", metavar="depth|level", help="Which node is opened next."),
    click.option("--force", multiple=True, metavar="[PATH:]COLUMN[@CUT]", help="Choose a split."),
    click.option("--max-depth", type=int, help="The root has depth 0."),
    click.option("--min-samples-split", type=int, help="Fewest rows that a split needs."),
    click.option("--min-samples-leaf", type=int, help="Fewest rows in a branch."),
    click.option("--max-leaf-nodes", type=int, help="Most leaves. Grows best-first."),
    click.option("--min-gain", type=float, help="Least gain, or gain ratio, at a node."),
    click.option("--min-impurity-decrease", type=float, help="As in scikit-learn."),
    click.option("--purity", type=float, help="Stop when one class has this share."),
    click.option("--cp", type=float, help="As in rpart."),
    click.option(
        "--prune",
        metavar="none|pre|reduced-error|pessimistic|cost-complexity",
        help="How to prune.",
    ),
    click.option("--ccp-alpha", type=float, help="Prune by cost-complexity, as in scikit-learn."),
    click.option("--confidence", type=float, help="Of pessimistic pruning. Default: 0.25."),
    click.option("--strict", is_flag=True, default=None, help="Reduced-error: a tie keeps."),
    click.option("--cost", metavar="impurity|errors", help="Of cost-complexity pruning."),
    click.option("--rule", metavar="min|1se", help="How cross-validation chooses α."),
    click.option("--validation", type=float, help="Share of rows that judge cuts. Default: 0.3."),
    click.option("--validation-rows", metavar="ROWS", help="Those rows by hand, as 4,5,11-13."),
    click.option("--test", type=float, help="Share of rows kept for a final test. Default: 0."),
    click.option("--test-rows", metavar="ROWS", help="Those rows by hand."),
    click.option("--folds", type=int, help="Of cross-validation. Default: 10."),
    click.option("--seed", type=int, help="Of the draw of rows and folds. Default: 0."),
    click.option("--raising/--no-raising", default=None, help="Subtree raising. Default: on."),
)


@contextmanager
def _speaking(lang: str) -> Iterator[Words]:
    """A refusal is one message on standard error, and exit status 2."""
    words = Words(lang)
    try:
        yield words
    except Refusal as refusal:
        click.echo(words.note(refusal.note), err=True)
        sys.exit(2)


def _load(source: str, options: dict[str, Any], words: Words) -> "tuple[Table, Dataset]":
    """Read the table, taking the options that concern it out of `options`."""
    from dtree_core.analysis.exercises import is_sample
    from dtree_core.api import READING_OPTIONS, TABLE_OPTIONS, read_table
    from dtree_core.data.prepare import prepare
    from dtree_core.data.target import last_column_note

    reading = {name: options.pop(name) for name in READING_OPTIONS}
    table, notes = read_table(source, lang=words.lang, **reading), []
    if not (options["target"] or table.target) and (Path(source).exists() or not is_sample(source)):
        notes.append(last_column_note(table))
        click.echo(words.note(notes[0]), err=True)  # now, since that column may be refused
    data = prepare(table, **{name: options.pop(name) for name in TABLE_OPTIONS})
    for note in data.notes:
        click.echo(words.note(note), err=True)
    return table, replace(data, notes=(*notes, *data.notes))


def _spare(source: str, output: str) -> None:
    if Path(output).exists() and Path(source).exists() and Path(output).samefile(source):
        raise Refusal("export.same_file", path=output)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


@click.group(invoke_without_command=True)
@click.version_option(package_name="dtree-lab")
@click.pass_context
def main(context: click.Context) -> None:
    """Watch a decision tree grow and get pruned. With no command, start the app.

    TABLE is a file, or the name of a sample such as play_tennis, watermelon_2 or iris.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if context.invoked_subcommand is None:
        context.invoke(serve)


@main.command()
@click.argument("table", required=False)
@click.option("--port", type=click.IntRange(1, 65535), help="Default: the first free from 8501.")
@click.option("--host", default="127.0.0.1", help="Share it at this address; 0.0.0.0 for all.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--lang", type=click.Choice(list(LANGUAGES)), default="en", help="Of the terminal.")
@lessons_option
def serve(table: str | None, port: int | None, host: str, no_browser: bool, lang: str) -> None:
    """Start the app, with TABLE as everyone's first table."""
    from dtree_core import serving

    with _speaking(lang) as words:
        serving.serve(table, port, host, no_browser, words)


@main.command()
@reading_options
@json_option
def inspect(table: str, lang: str, as_json: bool, **options: Any) -> None:
    """Say how TABLE was read."""
    from dtree_core.data.prepare import describe
    from dtree_core.explain.reading import reading_lines

    with _speaking(lang) as words:
        read, data = _load(table, options, words)
    if as_json:
        click.echo(_json(describe(read, data) | {"notes": [words.note(n) for n in data.notes]}))
    else:
        click.echo("\n".join(reading_lines(read, data, words)))


@main.command()
@reading_options
@growing_options
@click.option(
    "--detail",
    metavar="node|candidate|threshold",
    default="candidate",
    help="With threshold, every threshold and subset is shown too.",
)
@json_option
def steps(table: str, lang: str, as_json: bool, **options: Any) -> None:
    """Print the worked solution as it is computed."""
    from dtree_core import api

    with _speaking(lang) as words:
        _, data = _load(table, options, words)
        for step in api.steps(data, lang=lang, **options):
            click.echo(_json(step.to_dict()) if as_json else f"{step}\n")


@main.command()
@reading_options
@growing_options
@json_option
@click.option("-o", "--output", metavar="MODEL.json", help="Also save the tree.")
@click.option("--with-table", is_flag=True, help="Save the table's rows with it.")
def fit(
    table: str, lang: str, as_json: bool, output: str | None, with_table: bool, **options: Any
) -> None:
    """Print the tree."""
    from dtree_core import api
    from dtree_core.explain.names import Names
    from dtree_core.explain.records import split_record
    from dtree_core.model import Model

    with _speaking(lang) as words:
        read, data = _load(table, options, words)
        model = api.fit(data, lang=lang, **options)
        if output:
            _spare(table, output)
            Model(replace(model.fitted, table=read), lang).save(output, with_table)
    if not as_json:
        click.echo(model)
        return
    with warnings.catch_warnings(action="ignore"):  # this table's notes are already printed
        predictions = model.predict(replace(read, blank_lines=())).tolist()
    root = split_record(model.fitted.tree.root.split, Names(model.fitted.tree, words))
    sizes = {"nodes": model.n_nodes, "leaves": model.n_leaves, "depth": model.depth}
    pruning = {"ccp_alpha": model.ccp_alpha, "scores": model.scores}
    click.echo(_json(sizes | {"root": root} | pruning | {"predictions": predictions}))


@main.command()
@click.argument("model", metavar="MODEL.json")
@click.argument("table")
@layout_options
@click.option("--two-columns", is_flag=True, help="Only each row's ID and its prediction.")
def predict(model: str, table: str, lang: str, two_columns: bool, **options: Any) -> None:
    """Print CSV with a saved tree's prediction for each row of TABLE, beside its ID."""
    from dtree_core.api import read_table
    from dtree_core.data.editing import to_csv
    from dtree_core.data.new_rows import likely_language
    from dtree_core.export import predictions
    from dtree_core.model import load

    with _speaking(lang) as words:
        fitted = load(model).fitted
        read = read_table(table, lang=likely_language(fitted.template, lang), **options)
        read = fitted.spelled(read)
        notes = list(read.notes)
        layout = predictions.two_columns if two_columns else predictions.with_probabilities
        result = layout(fitted, read, notes)
    for note in notes:
        click.echo(words.note(note), err=True)
    click.echo(to_csv(result).decode("utf-8-sig").replace("\r\n", "\n"), nl=False)


@main.command()
@reading_options
@growing_options
@click.option(
    "--format",
    required=True,
    metavar="svg|png|pdf|dot|rules|text|python|sql|replay|worksheet|markdown",
)
@click.option("-o", "--output", metavar="FILE", help="Default: standard output.")
@click.option("--no-rows", is_flag=True, help="Leave the rows out of a replay or worksheet.")
@click.option("--blanks", is_flag=True, help="Leave a worksheet's answers to be filled in.")
@click.option("--dialect", metavar="sqlite|postgres|mysql", help="Of SQL. Default: sqlite.")
def export(
    table: str,
    lang: str,
    format: str,
    dialect: str | None,
    output: str | None,
    no_rows: bool,
    blanks: bool,
    **options: Any,
) -> None:
    """Write the tree as a picture, rules or code, or its steps as a replay or worksheet.

    For the tree alone, TABLE may also be a saved MODEL.json.
    """
    from dtree_core import api
    from dtree_core.model import load

    with _speaking(lang) as words:
        if table.lower().endswith(".json"):
            given = (
                name for name, x in options.items() if x not in (None, (), {}) and x is not False
            )
            if name := next(given, None):
                raise Refusal("export.already_grown", option=f"--{name.replace('_', '-')}")
            model = load(table, lang)
        else:
            model = api.fit(_load(table, options, words)[1], lang=lang, **options)
        if output:
            _spare(table, output)
        content = model.export(format, output, rows=not no_rows, blanks=blanks, dialect=dialect)
    if not output:
        click.echo(content, nl=False)


@main.command()
@lessons_option
@click.option("--lang", type=click.Choice(list(LANGUAGES)), default="en")
def lessons(lang: str) -> None:
    """Check each lesson's claims, and print it with its numbers."""
    from dtree_core.data.lessons import lesson_files, read_lesson
    from dtree_core.ui.teaching import told

    with _speaking(lang) as words:
        for name, path in lesson_files().items():
            try:
                parts = told(read_lesson(path), lang)
            except Refusal as refusal:
                raise Refusal("lesson.fault", name=path, fault=words.note(refusal.note)) from None
            click.echo("\n    ".join([f"/?lesson={name}", *parts.values()]) + "\n")


if __name__ == "__main__":
    main()
