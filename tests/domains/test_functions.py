from types import ModuleType

import numpy as np
import pytest

from semparse.domains import answer_key, builtin_executor
from semparse.domains.functions import function_executor
from semparse.errors import ExecutionError, SettingsError
from semparse.meaning.language import Language

FUNCTIONS = {
    "echo": lambda *arguments, **keywords: (arguments, keywords),
    "now": lambda: 12,
    "inverses": lambda *numbers: (1 / number for number in numbers),
}


def run(text, functions=FUNCTIONS):
    return function_executor(functions)(Language.detect([text]).read(text))


def test_arguments_arrive_as_python_values():
    arguments, keywords = run(
        "echo(3, -0.75, 1e3, '3', nan, 007, 1+1, now, now(), 'now()', [], to=[a, 'b c'])"
    )
    assert repr(arguments) == repr((3, -0.75, 1000.0, "3", "nan", "007", "1+1", "now", 12, "now()", []))
    assert keywords == {"to": ["a", "b c"]}


@pytest.mark.parametrize("text", ["echo(now(), x)", "(echo (now) x)", "[echo [now ] x ]"])
def test_every_notation_runs(text):
    assert run(text) == ((12, "x"), {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("echo(inverses(1, 0))", "^inverses raised ZeroDivisionError"),
        ("now(1)", "now raised TypeError"),
        ("print(x)", "no function 'print'"),
        ("echo(a=1, a=2)", "twice"),
    ],
)
def test_failures_become_execution_errors(text, message):
    with pytest.raises(ExecutionError, match=message):
        run(text)


def test_a_module_offers_only_its_own_public_functions():
    module = ModuleType("mine")
    exec("from math import sqrt\ndef twice(x): return 2 * x\ndef _hidden(x): return x", vars(module))
    assert run("twice(4)", module) == 8
    for text in ("sqrt(4)", "_hidden(4)"):
        with pytest.raises(ExecutionError, match="no function"):
            run(text, module)
    module.__all__ = ["sqrt"]
    assert run("sqrt(4)", module) == 2


def test_an_object_offers_its_public_methods():
    class Shop:
        @property
        def stock(self):
            raise AssertionError("a property ran")

        def price(self, item):
            return {item}

    assert run("price(tea)", Shop()) == {"tea"}
    with pytest.raises(ExecutionError, match="no function"):
        run("__class__()", Shop())


def test_executors_that_do_not_exist():
    with pytest.raises(SettingsError, match="demo, geoquery"):
        builtin_executor("functions")
    with pytest.raises(SettingsError, match="needs functions"):
        function_executor({"limit": 3})


def test_answer_keys():
    class Point:
        def __init__(self, height):
            self.height = height

    assert answer_key({"b", 1, ("a", 2)}) == '["b", 1, ["a", 2]]'
    assert answer_key({"b": {2, 1}, 3: None}) == answer_key({3: None, "b": frozenset([1, 2])})
    assert answer_key(np.arange(3)) == answer_key([0, 1, 2]) != answer_key([2, 1, 0])
    assert answer_key(5) != answer_key(5.0)
    assert answer_key(Point(1)) == answer_key(Point(1)) != answer_key(Point(2))
