"""What the commands that use a saved model share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import semparse
from semparse.launch.startup import long_lived

if TYPE_CHECKING:
    from semparse.parser.parser import Parser

ModelFolder = Annotated[Path, Argument(metavar="MODEL", help="The folder of a saved model.")]
Device = Annotated[str, Option(help="cpu or cuda.")]


def load_parser(folder: Path, device: str) -> "Parser":
    with long_lived():
        return semparse.load(folder, device=device)
