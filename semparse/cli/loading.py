"""What the commands that use a saved model share."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import semparse

if TYPE_CHECKING:
    from semparse.parser.parser import Parser

ModelFolder = Annotated[Path, Argument(metavar="MODEL", help="The folder of a saved model.")]
Device = Annotated[str, Option(help="cpu or cuda.")]


def load_parser(folder: Path, device: str) -> "Parser":
    parser = semparse.load(folder, device=device)
    gc.freeze()  # or each full collection walks all of torch, for a tenth of a second
    return parser
