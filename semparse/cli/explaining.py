"""`semparse explain`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semparse.cli.loading import Device, ModelFolder, load_parser
from semparse.errors import SemparseError


def explain(
    model: ModelFolder,
    sentence: Annotated[str, Argument()],
    html: Annotated[Path | None, Option(metavar="FILE", help="Also write it as a page.")] = None,
    device: Device = "cpu",
) -> None:
    """Draw a sentence's derivation, with the features that decided between it and the runner-up."""
    explanation = load_parser(model, device).explain(sentence)
    if explanation is None:
        raise SemparseError("no parse")
    print(explanation.text())
    if html:
        try:
            html.write_text(explanation.page(), encoding="utf-8", errors="replace")
        except OSError as error:
            raise SemparseError(f"cannot write {html}: {error.strerror}") from None
