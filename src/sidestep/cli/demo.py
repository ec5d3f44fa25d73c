"""The command that does the whole job."""

from pathlib import Path
from typing import Annotated

import typer

from sidestep.cli.console import Json, Seed, finish, output_option, progress_bar


def demo(
    output: Annotated[Path, output_option("the examples, both brains and the picture: a folder")] = Path(
        "sidestep-demo"
    ),
    teacher: Annotated[str, typer.Option(help="joystick (shaky), keys (with slips) or slow (late).")] = "joystick",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Show a robot for a minute, train, practise, and examine it in 200 unseen rooms."""
    with progress_bar() as progress:
        from sidestep.teaching.demo import run_demo

        result = run_demo(output, teacher, seed, progress)
    data = {"shown": result.shown.clean, "practised": result.practised.clean, "picture": str(result.picture)}
    finish(as_json, data, result)
