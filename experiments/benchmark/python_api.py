"""Every feature of the Python API, for each model, on Geo880."""

import statistics
import time
from collections.abc import Callable, Generator, Iterator
from functools import partial
from pathlib import Path

import semparse
from experiments.benchmark.geoquery import distinct, questions, settings_of, split, trained
from experiments.benchmark.measure import Row, against, fastest, floor, in_turns
from semparse.parser.parse import Parse
from semparse.parser.parser import Parser


def hybrid(folder: Path) -> Iterator[Row]:
    parser = yield from _training(folder, "lvp", "likelihood", 20, "calibration_share=0.2")
    yield from _parsing(folder, "funql", one_sentence_goal=0.002)
    trees = [parser.language.read(example.meaning) for example in split().test]
    yield Row("Execute the 280 gold queries", fastest(lambda: list(map(parser.executor, trees)), 3))
    yield Row("Answer one sentence, median", _median(parser.answer, questions()))
    yield _many(folder, "funql", 100_000)


def ubl(folder: Path) -> Iterator[Row]:
    yield from _training(folder, "ubl", "mira", 45)
    yield from _parsing(folder, "lambda", batch_goal=2)
    yield _many(folder, "lambda", 10_000)  # it shares FUBL's chart, and 100,000 take minutes


def fubl(folder: Path) -> Iterator[Row]:
    yield from _training(folder, "fubl", "mira", 45)
    yield from _parsing(folder, "lambda", batch_goal=2)
    yield _many(folder, "lambda", 100_000)


def variants(folder: Path) -> Iterator[Row]:
    """The hybrid tree's other experiments. `geo880_best` downloads its encoder."""
    plain, texts = trained("lvp", "learner.epochs=1"), questions()
    for exp in ("lvp_ext", "lvp_literal", "crf", "best"):
        voters = settings_of(exp).ensemble.others
        overrides = ["learner.epochs=1", f"ensemble.others={[f'{each} learner.epochs=1' for each in voters]}"]
        trained(exp, *overrides, examples=10)  # loads any encoder
        parser, seconds = _timed(exp, *overrides)
        yield Row(f"`geo880_{exp}`: one epoch of each model", seconds)
        rounds = 15 if exp == "lvp_ext" else 1  # later rounds would find an encoder's states cached
        ours, theirs = in_turns([partial(each.parse_many, texts) for each in (parser, plain)], rounds)
        yield Row("Parse the 280", ours, f"{ours / theirs:.2f} times `geo880_lvp`")


def _training(
    folder: Path, exp: str, other_learner: str, goal: float, *overrides: str
) -> Generator[Row, None, Parser]:
    trained(exp, "learner.epochs=1", examples=20).parse("texas")  # compiles the inner loops, if need be
    parser, seconds = _timed(exp, *overrides)
    yield Row(f"Train `geo880_{exp}`{' and calibrate it' * bool(overrides)}", seconds, against(seconds, goal))
    yield Row(
        f"A first epoch with `learner={other_learner}`",
        _timed(exp, f"learner={other_learner}", "learner.epochs=1")[1],
    )
    yield Row("Save", fastest(partial(parser.save, folder), 3))
    return parser


def _parsing(folder: Path, form: str, batch_goal: float = 0, one_sentence_goal: float = 0) -> Iterator[Row]:
    """Each measurement gets a newly loaded parser, so that no cache has seen its sentences."""
    texts, load = questions(form), partial(semparse.load, folder)
    yield Row("Load", fastest(load, 3))
    seconds = statistics.median(_median(load().parse, texts) for _ in range(3))
    yield Row(
        "One sentence, median", seconds, against(seconds, one_sentence_goal) if one_sentence_goal else ""
    )
    parser = load()
    yield Row("The same with confidence", _median(lambda text: _confidence(parser.parse(text)), texts))
    yield Row("Explain one, median", _median(load().explain, texts))

    def batch(work: Callable[[Parser], object], repeats: int = 3) -> float:
        return min(fastest(partial(work, load())) for _ in range(repeats))

    seconds = batch(lambda parser: parser.parse_many(texts), 9)
    floors = f"{seconds / floor():.1f} times the floor, goal 4"
    yield Row("Parse the 280", seconds, against(seconds, batch_goal) if batch_goal else floors)
    yield Row(
        "The same with confidence", batch(lambda parser: list(map(_confidence, parser.parse_many(texts))))
    )
    yield Row("The 10 best of each", batch(lambda parser: parser.nbest_many(texts, 10)))
    yield Row("Evaluate on them", batch(lambda parser: parser.evaluate(split(form).test)))


def _many(folder: Path, form: str, count: int) -> Row:
    seconds = fastest(partial(semparse.load(folder).parse_many, distinct(questions(form), count)))
    return Row(f"Parse {count:,} different sentences", seconds, f"{count / seconds:,.0f} a second")


def _timed(exp: str, *overrides: str) -> tuple[Parser, float]:
    settings_of(exp, *overrides)  # Hydra's work is timed in its own part
    started = time.process_time()
    return trained(exp, *overrides), time.process_time() - started


def _median(work: Callable[[str], object], texts: list[str]) -> float:
    return statistics.median(fastest(partial(work, text)) for text in texts)


def _confidence(parse: Parse | None) -> float | None:
    return parse and parse.confidence
