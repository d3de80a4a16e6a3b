"""The command line and Hydra, in wall-clock seconds of a fresh process."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from experiments.benchmark import timed_command
from experiments.benchmark.geoquery import distinct, geo880, questions, split, trained
from experiments.benchmark.measure import Row, fastest, peak_megabytes
from semparse.experiment import report
from semparse.experiment.folder import RunFolder

_LINES = 100_000


def plain(folder: Path) -> Iterator[Row]:
    train, test, names, model, ccg = (
        folder / name for name in ("a.json", "b.json", "c.json", "hybrid", "fubl")
    )
    for path, rows in ((train, split().train), (test, split().test)):
        path.write_text(json.dumps([{"sentence": row.sentence, "meaning": row.meaning} for row in rows]))
    names.write_text(json.dumps([entity._asdict() for entity in geo880().domain.entities]))
    trained("fubl", "learner.epochs=1").save(ccg)
    texts, meanings = questions(), [example.meaning for example in split().test]

    yield _semparse("--help", "--help", repeats=5)._replace(remark="goal 0.3")
    yield _semparse("train, on the 600 without types", "train", train, "--entities", names, "-o", model)
    torch_alone = _python("", "-c", "import torch", repeats=5).seconds
    for name, path in (("parse, cold", model), ("parse, cold, FUBL", ccg)):
        row = _semparse(name, "parse", path, texts[0], repeats=5)
        yield row._replace(remark=f"{row.seconds - torch_alone:.2f} more than `import torch`, goal 0.7")
    yield _semparse("parse --k 10 --json, the 280", "parse", model, "--k", 10, "--json", lines=texts)
    yield _semparse("explain --html", "explain", model, texts[0], "--html", folder / "page.html")
    yield _semparse("eval, the 280", "eval", model, test)
    yield _semparse("score --domain geoquery, the 280", "score", test, test, "--domain", "geoquery")
    yield _semparse("execute, the 280", "execute", "geoquery", lines=meanings)
    yield _stream(model, distinct(texts, _LINES))


def hydra(folder: Path) -> Iterator[Row]:
    def run(what: str, *arguments: str) -> Row:
        return _python(what, "-m", "semparse.run", *arguments)

    yield run("The demo", f"hydra.run.dir={folder / 'demo'}")
    yield run("`+exp=geo880_lvp`", "+exp=geo880_lvp", f"hydra.run.dir={folder / 'lvp'}")
    quick = ["learner.epochs=1", "calibration_share=0"]
    yield run("`+exp=geo880_fubl`, one epoch", "+exp=geo880_fubl", *quick, f"hydra.run.dir={folder / 'fubl'}")
    quick.append("+exp=geo880_lvp")
    sweep = ["-m", *quick, "seed=1,2,3", f"hydra.sweep.dir={folder / 'sweep'}"]
    yield run("A sweep of three one-epoch jobs", *sweep)
    yield run("The same again, from its results", *sweep)
    tracked = ["tracker=wandb", "tracker.mode=offline", f"hydra.run.dir={folder / 'tracked'}"]
    yield run("One such job with `tracker=wandb`, offline", *quick, *tracked)
    yield _semparse("compare, of that sweep and a run", "compare", folder / "lvp", folder / "sweep")

    done = RunFolder.open(folder / "lvp")
    contents = (done.record, done.metrics(), [done.result(0)])
    yield Row("The report alone, from Python", fastest(lambda: report.render(*contents)))


def _semparse(what: str, *arguments: object, lines: Sequence[str] = (), repeats: int = 1) -> Row:
    command, comma, rest = what.partition(",")
    return _python(f"`{command}`{comma}{rest}", "-m", "semparse", *arguments, lines=lines, repeats=repeats)


def _python(what: str, *arguments: object, lines: Sequence[str] = (), repeats: int = 1) -> Row:
    command = [sys.executable, timed_command.__file__, sys.executable, *map(str, arguments)]
    rows = []
    for _ in range(repeats):
        done = subprocess.run(command, input="\n".join(lines), text=True, capture_output=True)
        if done.returncode:
            sys.exit(done.stderr)
        seconds, megabytes = done.stdout.split()
        rows.append(Row(what, float(seconds), "", int(megabytes)))
    return min(rows)


def _stream(model: Path, lines: Sequence[str]) -> Row:
    started, peaks = time.perf_counter(), []
    command = [sys.executable, "-m", "semparse", "parse", str(model)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def feed() -> None:
            process.stdin.writelines(f"{line}\n" for line in lines)
            process.stdin.flush()  # and left open, so that every result must arrive before the input ends

        threading.Thread(target=feed).start()
        for number in range(1, len(lines) + 1):
            process.stdout.readline()
            if number in (len(lines) // 10, len(lines) // 2, len(lines)):
                peaks.append(peak_megabytes(process.pid))
        seconds = time.perf_counter() - started
    remark = f"{peaks[0]} MB after a tenth, {peaks[1]} after half"
    return Row(f"`parse`, a stream of {len(lines):,} different lines", seconds, remark, peaks[2])
