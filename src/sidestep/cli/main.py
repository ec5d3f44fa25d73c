"""The `sidestep` command."""

import sys
import warnings
from typing import Annotated

import typer

from sidestep.cli import demo, examining, teaching
from sidestep.cli.console import say, show_warning
from sidestep.errors import SidestepError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for command in (
    demo.demo,
    teaching.record,
    teaching.train,
    teaching.practise,
    examining.exam,
    examining.predict,
):
    app.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"sidestep {version('sidestep')}")
        raise typer.Exit


@app.callback()
def sidestep(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Teach a robot to avoid obstacles by showing it, and prove it in rooms it has never seen."""


def main() -> None:
    warnings.showwarning = show_warning
    try:
        app(prog_name="sidestep")
    except (SidestepError, OSError, MemoryError) as error:
        say(f"Error: {str(error) or 'Out of memory. Try a smaller job.'}")
        sys.exit(1)
