"""A corpus that trains in a blink, and ways to run it."""

import json
import subprocess
import sys

from semparse.experiment.run import run
from semparse.launch.config import compose_settings

TOWNS = ["oslo", "lima", "cairo", "quito"]
PATTERNS = {
    "weather in {}": "weather(town('{}'))",
    "what time is it in {}": "time(town('{}'))",
    "weather near {}": "weather(near(town('{}')))",
    "hotels in {}": "hotels(town('{}'))",
    "cheapest of the hotels in {}": "cheapest(hotels(town('{}')))",
}
TRAIN = [(words.format(town), meaning.format(town)) for town in TOWNS for words, meaning in PATTERNS.items()]
MARKUP = "<img src=x onerror=\"document.title='run'\"> </script> weather in oslo"
TEST = [
    ("Weather in Lima?", "weather(town('lima'))"),
    ("hotels in cairo", "hotels(town('cairo'))"),
    ("what time is it in quito", "time(town('quito'))"),
    ("weather in quito", "weather(town('<b>bergen</b>'))"),
    ("hotels in oslo", "count(hotels(town('oslo')))"),
    (MARKUP, "other(town('oslo'))"),
    ("very " * 100 + "late", "time(town('oslo'))"),
]
QUICK = ["learner.epochs=2", "calibration_share=0", "progress=false"]


def write_examples(path, pairs):
    path.write_text(json.dumps([{"sentence": words, "meaning": meaning} for words, meaning in pairs]))
    return path


def cross_validated(folder, folds=2):
    train = write_examples(folder / "train.json", TRAIN)
    return ["data=files", f"data.train='{train}'", f"data.folds={folds}", *QUICK]


def held_out(folder):
    return [*cross_validated(folder), f"data.test='{write_examples(folder / 'test.json', TEST)}'"]


def run_here(folder, *overrides):
    return run(compose_settings(overrides), folder)


def command(*arguments):
    return [sys.executable, "-m", "semparse.run", *map(str, arguments)]


def launch(folder, *arguments, prefix=(), succeeds=True):
    done = subprocess.run(
        [*prefix, *command(*arguments)], cwd=folder, capture_output=True, text=True, timeout=300
    )
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done


def read(path):
    return json.loads(path.read_text())


def predictions(folder):
    return [json.loads(line) for line in (folder / "predictions.jsonl").read_text().splitlines()]
