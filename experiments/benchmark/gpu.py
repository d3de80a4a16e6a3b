"""The CUDA path beside one CPU core of the same machine."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import torch

import semparse
from experiments.benchmark.geoquery import questions, trained
from experiments.benchmark.measure import Row, fastest
from semparse.hybrid.chart.compiled_max import COMPILED_MAX
from semparse.hybrid.chart.semiring import LOG, MAX
from semparse.parser.device import batches

_SENTENCES = 28_000


def _timed(work: Callable[[], object], repeats: int = 1) -> float:
    return fastest(lambda: (work(), torch.cuda.synchronize()), repeats, time.perf_counter)


def rows(folder: Path) -> Iterator[Row]:
    texts = questions() * (_SENTENCES // 280)
    for device in ("cpu", "cuda"):
        for learner in ("mira", "likelihood"):
            epoch = partial(trained, "lvp", f"device={device}", f"learner={learner}", "learner.epochs=1")
            epoch()  # compiles the search, and starts CUDA
            yield Row(f"{device}: an epoch of {learner}", _timed(epoch))
    trained().save(folder / "model")

    for device in ("cpu", "cuda"):
        parser = semparse.load(folder / "model", device=device)
        sentences = [parser.tokenizer.sentence(text) for text in texts]
        groups = list(batches(sentences, parser.model))
        for name, semiring in (("max", COMPILED_MAX if device == "cpu" else MAX), ("log", LOG)):
            seconds = 0.0
            for group in groups:
                with torch.inference_mode():
                    forest = parser.model.forest([sentences[index] for index in group])
                    forest.fill(semiring)  # the potentials are not the chart's work
                    seconds += _timed(partial(forest.fill, semiring))
            yield Row(
                f"{device}: {len(texts):,} sentences through the {name} chart",
                seconds,
                f"{len(texts) / seconds:,.0f} a second",
            )
        seconds = _timed(partial(parser.parse_many, texts))
        yield Row(
            f"{device}: the same, from text to meaning", seconds, f"{len(texts) / seconds:,.0f} a second"
        )
        yield Row(f"{device}: one sentence", _timed(partial(parser.parse, texts[0]), 20))
    peak = torch.cuda.max_memory_allocated() / 2**30
    print(f"\nPeak GPU memory: {peak:.1f} GiB on {torch.cuda.get_device_name()}")
