"""The `dtree` command. Each command imports what it needs, so that `--help` answers at once."""

import errno
import io
import json
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dtree_core.data.declarations import Option, declared
from dtree_core.data.notes import Refusal
from dtree_core.data.options import READING_OPTIONS, TABLE_OPTIONS, LayoutOptions
from dtree_core.explain.translator import LANGUAGES, Translator
from dtree_core.homework.settings import QUESTIONS, HomeworkSettings, read_marks
from dtree_core.server import settings
from dtree_core.terminal import Terminal, progress_bar
from dtree_core.trees.cancellation import set_host
from dtree_core.trees.options import DECLARED

if TYPE_CHECKING:
    from dtree_core.data.dataset import Dataset
    from dtree_core.data.table import Table

Command = Callable[..., None]
FAILED_WRITES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def _options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _parse_pairs(context: click.Context, option: click.Parameter, typed: tuple[str, ...]) -> object:
    if not all("=" in item for item in typed):
        raise click.BadParameter(f"write it as {option.metavar}")
    pairs = dict(item.split("=", 1) for item in typed)
    if option.name == "ordinal":
        return {column: re.split("[,，]", values) for column, values in pairs.items()}
    return pairs


def _click_option(option: Option) -> Callable[[Command], Command]:
    """Click only converts text. A bad value is refused later, in the user's language."""
    name = option.name.replace("_", "-")
    if option.kind is bool:
        return click.option(f"--{name}/--no-{name}", default=option.default, help=option.help)
    metavar = option.metavar or "|".join(option.choices) or None
    if option.kind in (str, int, float):
        return click.option(f"--{name}", type=option.kind, metavar=metavar, help=option.help)
    return click.option(
        f"--{name}",
        multiple=True,
        metavar=metavar,
        callback=_parse_pairs if option.kind is Mapping else None,
        help=f"{option.help} Repeatable.",
    )


def _set_lesson_folder(context: click.Context, option: click.Parameter, folder: str | None) -> None:
    if folder:
        from dtree_core.teaching.lesson_files import OWN_FOLDER

        os.environ[OWN_FOLDER] = folder


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
lessons_option = click.option(
    "--lessons",
    type=click.Path(exists=True, file_okay=False, resolve_path=True),
    callback=_set_lesson_folder,
    expose_value=False,
    help="A folder of your own lessons.",
)
lang_option = click.option("--lang", type=click.Choice(list(LANGUAGES)), default="en")
layout_options = _options(*map(_click_option, declared(LayoutOptions).values()), lang_option)
table_options = _options(
    *map(_click_option, (TABLE_OPTIONS | READING_OPTIONS).values()), lang_option
)
reading_options = _options(click.argument("table"), table_options)
growing_options = _options(
    *(_click_option(option) for name, option in DECLARED.items() if name != "cross_validate")
)


@contextmanager
def _reporting_refusals(lang: str) -> Iterator[Translator]:
    """A refusal is one message on standard error, and exit status 2."""
    tr = Translator(lang)
    set_host(Terminal(tr.lang))
    click.get_current_context().ensure_object(dict)["lang"] = lang
    try:
        yield tr
    except Refusal as refusal:
        click.echo(tr.note(refusal.note), err=True)
        sys.exit(2)


def _load(source: str, options: dict[str, Any], tr: Translator) -> "tuple[Table, Dataset]":
    """Read the table, taking the options that concern it out of `options`."""
    from dtree_core.api import read_table
    from dtree_core.data.preprocessing.fold_column import take_xval_column
    from dtree_core.data.preprocessing.prepare import prepare
    from dtree_core.data.preprocessing.target import last_column_note
    from dtree_core.teaching.exercises import is_sample

    reading = {name: options.pop(name) for name in READING_OPTIONS}
    table, notes = read_table(source, lang=tr.lang, **reading), []
    if not (options["target"] or table.target) and (Path(source).exists() or not is_sample(source)):
        notes.append(last_column_note(table, options["count"]))
        click.echo(tr.note(notes[0]), err=True)  # now, since that column may be refused
    take_xval_column(table, options)
    data = prepare(table, **{name: options.pop(name) for name in TABLE_OPTIONS})
    for note in data.notes:
        click.echo(tr.note(note), err=True)
    return table, replace(data, notes=(*notes, *data.notes))


def _check_output(source: str, output: str | None) -> None:
    """Refuse a bad `-o` before any work is done."""
    from dtree_core.data.reading.reader import file_path
    from dtree_core.export.writing import check_writable

    if output:
        check_writable(output, file_path(source))


def _first_given(options: Mapping[str, object]) -> str | None:
    """The first of some options that the user has set, as it is typed."""
    for name, value in options.items():
        if value not in (None, (), {}) and value is not False:
            return f"--{name.replace('_', '-')}"
    return None


def _echo_csv(content: bytes) -> None:
    click.echo(content.decode("utf-8-sig").replace("\r\n", "\n"), nl=False)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        """Report output that cannot be written in one line. Click silences a closed pipe."""
        chosen = {"lang": "en"}  # until a command sets its own
        try:
            return super().main(*args, obj=chosen, **kwargs)
        except OSError as error:
            if error.errno not in FAILED_WRITES or error.filename:
                raise
            tr = Translator(chosen["lang"])
            click.echo(tr("exported.output_failed", cause=error.strerror), err=True)
            # Otherwise Python tries the unwritten output again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)


@click.group(cls=_Commands, invoke_without_command=True)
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
@click.option(
    "--lang", type=click.Choice(list(LANGUAGES)), default="en", help="The terminal's language."
)
@click.option(
    "--memory",
    metavar="MB",
    type=click.IntRange(settings.MIN_MEGABYTES),
    envvar=settings.MEMORY,
    help="The most that the server may use. Default: half of this computer's.",
)
@click.option(
    "--allow-host", metavar="NAME", multiple=True, help="A name that a proxy serves it under."
)
@lessons_option
def serve(
    table: str | None,
    port: int | None,
    host: str,
    no_browser: bool,
    lang: str,
    memory: int | None,
    allow_host: tuple[str, ...],
) -> None:
    """Start the app, with TABLE as everyone's first table."""
    from dtree_core.server import start
    from dtree_core.ui.warm_up import check_served_table

    if memory:
        os.environ[settings.MEMORY] = str(memory)
    if allow_host:
        os.environ[settings.ALLOWED_HOSTS] = ",".join(allow_host)
    with _reporting_refusals(lang) as tr:
        port = start.free_port(host, port)
        if table:
            check_served_table(table, tr)
        start.serve(table, port, host, no_browser, tr)


@main.command()
@reading_options
@json_option
def inspect(table: str, lang: str, as_json: bool, **options: Any) -> None:
    """Say how TABLE was read."""
    from dtree_core.data.preprocessing.prepare import describe
    from dtree_core.explain.table import reading_lines

    with _reporting_refusals(lang) as tr:
        read, data = _load(table, options, tr)
    if as_json:
        click.echo(_json(describe(read, data) | {"notes": [tr.note(n) for n in data.notes]}))
    else:
        click.echo("\n".join(reading_lines(read, data, tr)))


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

    with _reporting_refusals(lang) as tr:
        _, data = _load(table, options, tr)
        for step in api.steps(data, lang=lang, **options):
            click.echo(_json(step.to_dict()) if as_json else f"{step}\n")


@main.command()
@reading_options
@growing_options
@_click_option(DECLARED["cross_validate"])
@json_option
@click.option("-o", "--output", metavar="MODEL.json", help="Also save the tree.")
@click.option("--with-table", is_flag=True, help="Save the table's rows with it.")
def fit(
    table: str, lang: str, as_json: bool, output: str | None, with_table: bool, **options: Any
) -> None:
    """Print the tree."""
    from dtree_core import api
    from dtree_core.evaluation.cp_table import cp_table
    from dtree_core.explain.cross_validation import cross_validation_lines
    from dtree_core.explain.names import Names
    from dtree_core.explain.records import split_record
    from dtree_core.export.layouts.rpart import cp_table_lines
    from dtree_core.model import Model

    with _reporting_refusals(lang) as tr:
        _check_output(table, output)
        read, data = _load(table, options, tr)
        model = api.fit(data, lang=lang, **options)
        if output:
            Model(replace(model.fitted, table=read), lang).save(output, with_table)
        fitted = model.fitted
        folds = fitted.cross_validation if options["cross_validate"] else None
        cps = cp_table(fitted.tree) if options["like"] == "rpart" and not fitted.ensemble else None
    if not as_json:
        click.echo(model)
        if cps:
            click.echo("\n".join(["", *cp_table_lines(cps.rows)]))
        if folds:
            click.echo("\n".join(["", *cross_validation_lines(folds, tr)]))
        return
    with warnings.catch_warnings(action="ignore"):  # this table's notes are already printed
        predictions = model.predict(replace(read, blank_lines=())).tolist()
    root = split_record(model.fitted.tree.root.split, Names(model.fitted.tree, tr))
    sizes = {"nodes": model.n_nodes, "leaves": model.n_leaves, "depth": model.depth}
    pruning: dict[str, object] = {"ccp_alpha": model.ccp_alpha, "scores": model.scores}
    if cps:
        pruning["cp_table"] = [row._asdict() for row in cps.rows]
    if folds and model.classes:
        pruning["confusion"] = {
            true: dict(zip(data.classes, counts, strict=True))
            for true, counts in zip(data.classes, folds.confusion.tolist(), strict=True)
        }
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
    from dtree_core.data.preprocessing.new_rows import likely_language
    from dtree_core.export import predictions
    from dtree_core.model import load

    with _reporting_refusals(lang) as tr:
        fitted = load(model).fitted
        read = read_table(table, lang=likely_language(fitted.template, lang), **options)
        read = fitted.with_cell_options(read)
        notes = list(read.notes)
        layout = predictions.two_columns if two_columns else predictions.with_probabilities
        result = layout(fitted, read, notes)
    for note in notes:
        click.echo(tr.note(note), err=True)
    _echo_csv(to_csv(result))


@main.command()
@reading_options
@growing_options
@click.option(
    "--format",
    required=True,
    metavar="FORMAT",
    help="svg, png, pdf, dot, rules, simplified-rules, text, python, sql, replay, slides,"
    " worksheet, markdown or practice; or weka, sklearn or rpart, for the layout of --like.",
)
@click.option("-o", "--output", metavar="FILE", help="Default: standard output.")
@click.option("--no-rows", is_flag=True, help="Leave the table's rows out of the file.")
@click.option("--blanks", is_flag=True, help="Leave a worksheet's answers to be filled in.")
@click.option(
    "--dialect", metavar="sqlite|postgres|mysql", help="The SQL dialect. Default: sqlite."
)
@click.option("--step", type=int, metavar="N", help="Draw the tree as it is at this step.")
def export(
    table: str,
    lang: str,
    format: str,
    dialect: str | None,
    step: int | None,
    output: str | None,
    no_rows: bool,
    blanks: bool,
    **options: Any,
) -> None:
    """Write the tree as a picture, rules or code, or its steps as a replay, slides or a worksheet.

    The format `practice` is the Practise screen as one HTML file, which needs no server.

    For the tree alone, TABLE may also be a saved MODEL.json.
    """
    from dtree_core import api
    from dtree_core.model import load

    with _reporting_refusals(lang) as tr:
        _check_output(table, output)
        if table.lower().endswith(".json"):
            if option := _first_given(options):
                raise Refusal("export.already_grown", option=option)
            model = load(table, lang)
        else:
            model = api.fit(_load(table, options, tr)[1], lang=lang, **options)
        content = model.export(
            format, output, rows=not no_rows, blanks=blanks, dialect=dialect, step=step
        )
    if not output:
        click.echo(content, nl=False)


@main.command()
@click.argument("table", required=False)
@click.option("--roster", required=True, metavar="FILE", help="Its first column holds the IDs.")
@click.option("--seed", default="0", metavar="TEXT", help="Another seed gives other tables.")
@click.option("-o", "--output", required=True, metavar="FOLDER", type=Path)
@click.option("--algorithm", default="cart", metavar="id3|c45|cart", help="Default: cart.")
@click.option(
    "--questions",
    metavar="NAME[=MARKS],…",
    default=",".join(f"{name}={marks}" for name, marks in QUESTIONS.items()),
    show_default=True,
)
@click.option(
    "--subject",
    metavar="picnic|exam|flat|seedling|phone|commute",
    help="With no TABLE. Default: the seed picks one.",
)
@click.option("--rows", type=int, help="In each student's table. Default: 12, if TABLE allows.")
@click.option("--features", type=int, help="How many of TABLE's to use. Default: up to 4.")
@click.option("--splits", type=int, help="In each tree. Default: 3, or else 2 or 4.")
@table_options
def homework(
    table: str | None, roster: str, output: Path, subject: str | None, lang: str, **options: Any
) -> None:
    """Make a different table for each student, with sheets, keys and quizzes.

    The rows are drawn from TABLE, or else made up on a built-in subject.
    """
    from dtree_core.data.reading.reader import file_content
    from dtree_core.homework.folder import check_folder, write_set
    from dtree_core.homework.generation import make_set
    from dtree_core.homework.roster import read_roster

    with _reporting_refusals(lang) as tr:
        given = {name: options.pop(name) for name in ("algorithm", "rows", "features", "splits")}
        marks = read_marks(options.pop("questions"))
        chosen = HomeworkSettings(options.pop("seed").strip(), marks=marks, lang=lang, **given)
        if table and subject:
            raise Refusal("homework.table_or_subject")
        if not table and (option := _first_given(options)):
            raise Refusal("homework.needs_table", option=option)
        check_folder(output)
        students = read_roster(file_content(roster), lang)
        source = _load(table, options, tr)[1] if table else subject
        with progress_bar() as progress:
            class_set, notes = make_set(source, students, chosen, lambda x: progress(x / 2))
            write_set(class_set, output, lambda x: progress((1 + x) / 2))
    click.echo("\n".join(map(tr.note, notes)))
    click.echo(tr("homework.written", sheets=str(output / "sheets")))


@main.command()
@click.argument("folder", type=Path)
@click.argument("files", metavar="FILE…", nargs=-1, type=Path)
@click.option("-o", "--output", metavar="MARKS.csv", help="Default: standard output.")
@click.option("--report", metavar="FILE.html", help="Also write a chart and each student's detail.")
@click.option("--lang", type=click.Choice(list(LANGUAGES)), help="Default: that of the set.")
def mark(
    folder: Path, files: tuple[Path, ...], output: str | None, report: str | None, lang: str | None
) -> None:
    """Print CSV with the marks of each student of the class set in FOLDER.

    Each FILE is an answer file, or a folder or zip file of them.
    """
    from dtree_core.export.writing import check_writable, write
    from dtree_core.homework.answer_files import read_paths
    from dtree_core.homework.class_set import FILE_NAME
    from dtree_core.homework.folder import read_set
    from dtree_core.homework.results import mark_class

    with _reporting_refusals(lang or "en"):
        class_set = read_set(folder)
        for path in filter(None, (output, report)):
            for source in (folder, folder / FILE_NAME, *files):
                check_writable(path, source)
        tr = Translator(lang or class_set.lang)
        with progress_bar() as progress:
            results = mark_class(class_set, read_paths(files), tr, progress)
        if report:
            write(report, results.report())
        if output:
            write(output, results.csv())
    click.echo("\n".join(results.lines()), err=True)
    if not output:
        _echo_csv(results.csv())


@main.command()
@lessons_option
@lang_option
def lessons(lang: str) -> None:
    """Check each lesson's claims, and print it with its numbers."""
    from dtree_core.teaching.lesson_files import lesson_files, read_lesson
    from dtree_core.teaching.lesson_questions import ChoiceQuestion
    from dtree_core.ui.state.lessons import lesson_question, lesson_texts

    with _reporting_refusals(lang) as tr:
        for name, path in lesson_files().items():
            try:
                lesson = read_lesson(path)
                parts, question = lesson_texts(lesson, lang), lesson_question(lesson, lang)
            except Refusal as refusal:
                raise Refusal("lesson.fault", name=path, fault=tr.note(refusal.note)) from None
            lines = [f"/?lesson={name}", parts["title"], parts["text"], parts["question"]]
            if isinstance(question, ChoiceQuestion):
                for choice, label in question.labels.items():
                    if choice != question.right:
                        lines.append(f"✗ {label}  {question.hints.get(choice, '')}".rstrip())
            if "hint" in parts:
                lines.append(f"✗ {parts['hint']}")
            lines += [f"✓ {question.solution}"] if question else []
            click.echo("\n    ".join([*lines, parts["answer"]]) + "\n")


@main.command("compile")
@lang_option
def compile_engine(lang: str) -> None:
    """Prepare the fast code now, so that the first large table need not wait for it."""
    from dtree_core.trees.compilation import jit
    from dtree_core.trees.compilation.compiler import PARTS, WORTH_WAITING, prepare_for

    with _reporting_refusals(lang):
        prepare_for(WORTH_WAITING)
    sys.exit(not all(map(jit.is_ready, PARTS)))


if __name__ == "__main__":
    main()
