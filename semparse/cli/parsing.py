"""`semparse parse`."""

import json
import sys
from itertools import count
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from semparse.cli.loading import Device, ModelFolder, load_parser
from semparse.cli.stream import line_batches
from semparse.errors import SentenceError

if TYPE_CHECKING:
    from semparse.parser.parse import Parse


def parse(
    model: ModelFolder,
    sentence: Annotated[str | None, Argument(help="Without it, each line of standard input.")] = None,
    k: Annotated[int | None, Option("--k", "-k", min=1, help="Give the k best meanings.")] = None,
    min_confidence: Annotated[float, Option(min=0, max=1, help="Give no meaning below this.")] = 0.0,
    as_json: Annotated[bool, Option("--json", help="Print an object for each sentence.")] = False,
    device: Device = "cpu",
) -> None:
    """Print a line for each sentence: its meaning, or nothing if there is none."""
    from semparse.parser.explaining.drawing import printable

    parser = load_parser(model, device)
    numbers = count(1)
    for lines in line_batches() if sentence is None else [[sentence]]:
        output = []
        for line, found, number in zip(lines, parser.nbest_many(lines, k or 1), numbers, strict=False):
            problem = _problem(found, min_confidence)
            parses = [] if isinstance(found, SentenceError) else found
            if as_json:
                output.append(json.dumps(_row(line, parses, problem, k), ensure_ascii=False))
            elif problem:
                output.append("")
                alone = "error" if isinstance(found, SentenceError) else "no meaning"
                where = f"line {number}" if sentence is None else alone
                print(f"{where}: {problem}", file=sys.stderr)
            else:
                output.append("\t".join(printable(parse.meaning) for parse in parses))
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
