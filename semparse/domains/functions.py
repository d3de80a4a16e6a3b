"""An executor made of plain Python functions."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from types import ModuleType

from semparse.domains import Executor
from semparse.errors import ExecutionError, SettingsError
from semparse.meaning.notation import HEADLESS, LIST, is_keyword, unquote
from semparse.meaning.tree import Tree

_INTEGER = re.compile(r"[-+]?(?:0|[1-9][0-9]*)")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))(?:[eE][-+]?[0-9]+)?")
_NO_ARGUMENTS = re.compile(r"""([^'"].*)\(\)|\((.+)\)|\[(\S+) \]""")
_LITERALS = {"True": True, "true": True, "False": False, "false": False, "None": None, "null": None}

Functions = Mapping[str, Callable[..., object]]


def function_executor(functions: Functions | object) -> Executor:
    """Run meanings by calling functions: those of a mapping, or the public ones of a module or object.

    Numbers are passed as int or float, lists as list, bare truth values and None as themselves, and any
    other constant as str. A meaning can only name one of these functions, and is never evaluated as Python.
    """
    table = dict(functions) if isinstance(functions, Mapping) else _public_functions(functions)
    if not table or not all(map(callable, table.values())):
        raise SettingsError("an executor needs functions: a mapping of names to them, a module or an object")
    return lambda meaning: _evaluate(meaning, table)


def _public_functions(owner: object) -> Functions:
    # Static look-up, so that no property runs.
    names = [
        name
        for name, member in inspect.getmembers_static(owner)
        if not name.startswith("_") and (callable(member) or isinstance(member, classmethod))
    ]
    found = {name: getattr(owner, name) for name in names}
    if not isinstance(owner, ModuleType):
        return found
    if hasattr(owner, "__all__"):
        return {name: found[name] for name in owner.__all__ if name in found}
    return {name: found[name] for name in found if getattr(found[name], "__module__", "") == owner.__name__}


def _evaluate(tree: Tree, functions: Functions) -> object:
    label, children = tree
    if label in (LIST, HEADLESS):
        return [_evaluate(child, functions) for child in children]
    if not children:
        call = _NO_ARGUMENTS.fullmatch(label)
        if call is None:
            return _constant(label)
        label = call[1] or call[2] or call[3]
    if label not in functions:
        raise ExecutionError(f"the executor has no function {label!r}")
    arguments, keywords = [], {}
    for child in children:
        if not (is_keyword(child.label) and len(child.children) == 1):
            arguments.append(_evaluate(child, functions))
        elif (keyword := child.label[:-1]) in keywords:
            raise ExecutionError(f"{label} is given the argument {keyword!r} twice")
        else:
            keywords[keyword] = _evaluate(child.children[0], functions)
    try:
        result = functions[label](*arguments, **keywords)
        # A generator runs now, so that its errors are caught and its answer can be read twice.
        return list(result) if isinstance(result, Iterator) else result
    except Exception as error:
        raise ExecutionError(f"{label} raised {type(error).__name__}: {error}") from error


def _constant(label: str) -> object:
    if label in _LITERALS:
        return _LITERALS[label]
    if _INTEGER.fullmatch(label):  # a leading zero marks a code such as 02134, which stays text
        try:
            return int(label)
        except ValueError as error:
            raise ExecutionError(f"a number of {len(label)} digits is too long") from error
    return float(label) if _DECIMAL.fullmatch(label) else unquote(label)
