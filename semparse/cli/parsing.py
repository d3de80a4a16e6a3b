"""`semparse parse`."""

import gc
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

import semparse
from semparse.cli.stream import line_batches
from semparse.errors import SentenceError

if TYPE_CHECKING:
    from semparse.parser.parse import Parse

ModelFolder = Annotated[Path, Argument(metavar="MODEL", help="The folder of a saved model.")]
Device = Annotated[str, Option(help="cpu or cuda.")]


def parse(
    model: ModelFolder,
    sentence: Annotated[str | None, Argument(help="Without it, each line of standard input.")] = None,
    k: Annotated[int | None, Option("--k", "-k", min=1, help="Give the k best meanings.")] = None,
    min_confidence: Annotated[float, Option(min=0, max=1, help="Give no meaning below this.")] = 0.0,
    as_json: Annotated[bool, Option("--json", help="Print an object for each sentence.")] = False,
    device: Device = "cpu",
) -> None:
    """Print a line for each sentence: its meaning, or nothing if there is none."""
    parser = semparse.load(model, device=device)
    gc.freeze()  # or each full collection walks all of torch, for a tenth of a second
    number = 0
    for lines in line_batches() if sentence is None else [[sentence]]:
        output = []
        for line, found in zip(lines, parser.nbest_many(lines, k or 1), strict=True):
            number += 1
            problem = _problem(found, min_confidence)
            parses = [] if isinstance(found, SentenceError) else found
            if as_json:
                output.append(json.dumps(_row(line, parses, problem, k), ensure_ascii=False))
            else:
                output.append("" if problem else "\t".join(parse.meaning for parse in parses))
                if problem:
                    print(
                        f"line {number}: {problem}" if sentence is None else f"error: {problem}",
                        file=sys.stderr,
                    )
        print("\n".join(output), flush=True)
        if sentence is not None and isinstance(found, SentenceError):
            raise Exit(1)


def _problem(found: "list[Parse] | SentenceError", least: float) -> str | None:
    if isinstance(found, SentenceError):
        return str(found)
    if not found:
        return "no parse"
    if least and found[0].confidence < least:
        return f"the best parse has confidence {found[0].confidence:.3g}, below {least:g}"
    return None


def _row(sentence: str, parses: "list[Parse]", problem: str | None, k: int | None) -> dict[str, Any]:
    row: dict[str, Any] = {
        "sentence": sentence.encode(errors="replace").decode(),
        "meaning": None if problem else parses[0].meaning,
        "confidence": parses[0].confidence if parses else None,
    }
    if k:
        row["alternatives"] = [{"meaning": parse.meaning, "confidence": parse.confidence} for parse in parses]
    return row | {"error": problem} if problem else row
