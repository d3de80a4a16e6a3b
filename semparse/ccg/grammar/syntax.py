"""Syntactic categories, packed into integers.

An atom is a first-order type: NP is e, S is t, and S|NP is <e,t>, whose vertical slash matches either
direction. A category is an atom followed by one digit for each argument, the outermost lowest.
"""

from numba.extending import register_jitable

DIGIT = 64
MAX_ARITY = 14
FORWARD, BACKWARD = 0, 1


def atom(arity: int, is_truth: bool) -> int:
    """Return the type of a function from `arity` entities to a truth value or an entity."""
    return 1 + 2 * arity + is_truth


ENTITY = atom(0, False)
PROPERTY = atom(1, True)


@register_jitable
def slash(result: int, direction: int, argument: int) -> int:
    return result * DIGIT + argument * 2 + direction


@register_jitable
def parts(syntax: int) -> tuple[int, int, int]:
    """Undo `slash`. An atom has a result of zero."""
    return syntax // DIGIT, syntax % 2, syntax % DIGIT // 2


@register_jitable
def as_atom(syntax: int) -> int:
    """Return the atom that a category matches as an argument, or zero if it is of higher order."""
    arity = 0
    while syntax >= DIGIT:
        syntax, _, argument = parts(syntax)
        if argument != ENTITY:
            return 0
        arity += 1
    return syntax + 2 * arity


def arguments(syntax: int) -> list[int]:
    """Return the atom that each slash takes, outermost first."""
    result, _, argument = parts(syntax)
    return [argument, *arguments(result)] if result else []


def write_syntax(syntax: int, *, nested: bool = False) -> str:
    result, direction, argument = parts(syntax)
    if result:
        text = write_syntax(result, nested=True) + "/\\"[direction] + write_syntax(argument, nested=True)
    else:
        arity, is_truth = divmod(syntax - 1, 2)
        text = ("S" if is_truth else "NP") + "|NP" * arity
    return f"({text})" if nested and len(text) > 2 else text
