"""What kind of mistake a wrong meaning is."""

from collections import Counter

from semparse.meaning.lambdas import CONNECTIVES, operator
from semparse.meaning.language import Language
from semparse.meaning.tree import Tree

REFUSED = "refused"
"""The sentence was empty or past a limit, so the parser never saw it."""


def error_kind(predicted: Tree | None, gold: Tree, language: Language) -> str | None:
    """Name the first difference: in the functions used, then in the values, then in how they are nested."""
    if predicted is None:
        return "no parse"
    found, wanted = language.canonical(predicted), language.canonical(gold)
    if found == wanted:
        return None
    found_functions, found_values = _symbols(found, language)
    wanted_functions, wanted_values = _symbols(wanted, language)
    missing, extra = wanted_functions - found_functions, found_functions - wanted_functions
    if missing or extra:
        return "wrong function" if missing and extra else "missing function" if missing else "extra function"
    return "wrong structure" if found_values == wanted_values else "wrong value"


def _symbols(canonical: Tree, language: Language) -> tuple[Counter[str], Counter[str]]:
    """Count functions and values. A lambda form's connectives and variables are only its structure."""
    functions, values = Counter[str](), Counter[str]()
    for node in canonical.nodes():
        is_variable = node.label.startswith("\0")
        if not (language.lambdas and (is_variable or operator(node.label) in CONNECTIVES)):
            (functions if node.children else values)[node.label] += 1
    return functions, values
