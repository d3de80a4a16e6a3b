"""Geo880 through Python, the command line and Hydra."""

import statistics
import time
from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path

import semparse
from experiments.benchmark.measure import Row, against, command, fastest, floor, peak_megabytes
from semparse.data.corpus import Corpus, Split
from semparse.data.public import load_public
from semparse.parser.parser import Parser
from semparse.parser.prepare import prepare
from semparse.parser.settings import choose_settings
from semparse.parser.training import train


@cache
def _corpus(form: str) -> Corpus:
    return load_public("geo880", form=form)


def geo880(form: str = "funql") -> Split:
    return _corpus(form).splits[0]


def trained(changes: Mapping[str, object], form: str = "funql") -> Parser:
    data = prepare(geo880(form).train, _corpus(form).domain)
    return train(data, choose_settings(data.language, {"calibration_share": 0, **changes})).parser


def _timed_training(changes: Mapping[str, object], form: str = "funql") -> tuple[Parser, float]:
    started = time.process_time()
    return trained(changes, form), time.process_time() - started


def hybrid(folder: Path) -> Iterator[Row]:
    texts = [example.sentence for example in geo880().test]
    trained({"learner.epochs": 1})  # the first call on a machine compiles the search
    parser, seconds = _timed_training({"calibration_share": 0.2})
    yield Row(
        "Train `geo880_lvp` and calibrate it",
        seconds,
        f"{against(seconds, 20)}; peak {peak_megabytes():.0f} MB",
    )
    parser.save(folder / "model")
    yield Row("Load it", fastest(lambda: semparse.load(folder / "model"), 3))

    pruned = trained({"model.selection.enabled": True})
    whole, ext = map(
        min,
        zip(
            *([fastest(partial(each.parse_many, texts)) for each in (parser, pruned)] for _ in range(15)),
            strict=True,
        ),
    )
    yield Row("Parse the 280", whole, f"{whole / floor():.1f} times the floor, goal 4")
    yield Row("The same with EXT", ext, f"{ext / whole:.2f} of the time")
    yield Row(
        "The same with confidence",
        fastest(lambda: [each and each.confidence for each in parser.parse_many(texts)], 3),
    )
    yield Row("The 10 best of each", fastest(lambda: parser.nbest_many(texts, 10), 3))
    median = statistics.median(fastest(partial(parser.parse, text)) for text in texts)
    yield Row("One sentence, median", median, against(median, 0.002))
    trees, execute = (
        [parser.language.read(example.meaning) for example in geo880().test],
        parser.require_executor(),
    )
    yield Row("Execute the 280 gold queries", fastest(lambda: list(map(execute, trees)), 3))
    yield Row("Train with `learner=likelihood`", _timed_training({"learner": "likelihood"})[1])


def commands(folder: Path) -> Iterator[Row]:
    from experiments.benchmark.stream import stream

    texts = [example.sentence for example in geo880().test]
    run = ("-m", "semparse.run", "+exp=geo880_lvp", f"hydra.run.dir={folder / 'run'}")
    yield Row("`python -m semparse.run +exp=geo880_lvp`, report included", command(*run))
    yield Row("`semparse --help`", command("-m", "semparse", "--help", repeats=5), "goal 0.3")
    torch_alone = command("-c", "import torch", repeats=5)
    cold = command("-m", "semparse", "parse", folder / "run" / "model", texts[0], repeats=5)
    yield Row("`semparse parse`, cold", cold, f"{cold - torch_alone:.2f} more than `import torch`, goal 0.7")
    yield stream(folder / "run" / "model", texts)


def ccg(folder: Path) -> Iterator[Row]:
    from semparse.launch.config import compose_settings

    texts = [example.sentence for example in geo880("lambda").test]
    data = prepare(geo880("lambda").train, _corpus("lambda").domain)
    trained({"model": "ubl", "learner.epochs": 1}, "lambda")  # compiles the chart
    for name in ("ubl", "fubl"):
        settings, started = (
            compose_settings([f"+exp=geo880_{name}", "calibration_share=0"]),
            time.process_time(),
        )
        train(data, settings).parser.save(folder / name)
        seconds = time.process_time() - started
        yield Row(
            f"Train `geo880_{name}`", seconds, f"{against(seconds, 45)}; peak {peak_megabytes():.0f} MB"
        )
        seconds = fastest(partial(semparse.load(folder / name).parse_many, texts))
        yield Row("Parse the 280, with empty caches", seconds, against(seconds, 2))
        seconds = _timed_training({"model": name, "learner": "mira", "learner.epochs": 1}, "lambda")[1]
        yield Row("A first epoch with `learner=mira`", seconds)
