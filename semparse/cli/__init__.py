"""The command line. Commands import what they need when they run, so that `--help` is instant."""

import io
import sys
from typing import Annotated, cast

import typer

import semparse
from semparse.cli import comparing, explaining, parsing, scoring, training
from semparse.errors import SemparseError

app = typer.Typer(
    help="Learn to turn sentences into formal meanings.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    result_callback=lambda *_, **__: sys.stdout.flush(),  # here, Typer ends quietly on a closed pipe
)
app.command("train")(training.train)
app.command("parse")(parsing.parse)
app.command("explain")(explaining.explain)
app.command("eval")(scoring.evaluate)
app.command("score")(scoring.score)
app.command("execute")(scoring.execute)
app.command("compare")(comparing.compare)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(semparse.__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    pass


def main() -> None:
    cast(io.TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="semparse")
    except SemparseError as error:
        sys.exit(f"error: {error}")
