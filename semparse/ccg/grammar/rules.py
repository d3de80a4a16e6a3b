"""The combinators (Steedman 2000). Each is a lambda term, applied to a left and a right term."""

from semparse.ccg.grammar.syntax import BACKWARD, DIGIT, ENTITY, FORWARD, PROPERTY, as_atom, parts
from semparse.ccg.grammar.terms import Term, abstract, variable
from semparse.ccg.kernels.compiling import compiled
from semparse.ccg.settings import CcgSettings

RULE_NAMES = (">", "<", ">B", "<B", ">T", "<T", "&")
APPLY, COMPOSE, RAISE, SHIFT = 0, 2, 4, 6
"""Adding a direction to one of the first three gives a rule."""
NO_RULE = -1


def combinators(conjunction: int, conjoined: int) -> list[Term]:
    """Return each rule's term. SHIFT joins two phrases of the syntax `conjoined` with `conjunction`.

    Type-raising an NP adds a parse only when composition follows, and shifting a phrase to a modifier
    only when application does (Zettlemoyer and Collins 2007), so each pair is one rule here.
    """
    left, right, extra = variable(0), variable(1), variable(2)
    joined = (variable(0, extra), variable(1, extra)) if conjoined == PROPERTY else (left, right)
    bodies = [
        variable(0, right),
        variable(1, left),
        abstract(1, variable(0, variable(1, extra))),
        abstract(1, variable(1, variable(0, extra))),
        abstract(1, variable(1, extra, left)),
        abstract(1, variable(0, extra, right)),
        abstract(int(conjoined == PROPERTY), Term(conjunction, joined)),
    ]
    return [abstract(2, body) for body in bodies]


def enabled_rules(settings: CcgSettings) -> int:
    """Return a bit for each optional rule that is on."""
    return settings.composition << COMPOSE | settings.type_raising << RAISE


@compiled
def _directed(functor: int, other: int, other_atom: int, direction: int, enabled: int) -> tuple[int, int]:
    if functor >= DIGIT and functor % 2 == direction:
        result, _, wanted = parts(functor)
        if wanted == other_atom:
            return APPLY + direction, result
        if (
            enabled >> COMPOSE & 1
            and other >= DIGIT
            and other % 2 == direction
            and as_atom(other // DIGIT) == wanted
        ):
            return COMPOSE + direction, result * DIGIT + other % DIGIT
    elif enabled >> RAISE & 1 and functor == ENTITY and other >= DIGIT * DIGIT and other % 2 == direction:
        result, inner_direction, wanted = parts(other // DIGIT)
        if wanted == ENTITY and inner_direction != direction:
            return RAISE + direction, result * DIGIT + other % DIGIT
    return NO_RULE, 0


@compiled
def combine(
    left: int, left_atom: int, right: int, right_atom: int, enabled: int, conjoined: int
) -> tuple[int, int]:
    """Return the rule that joins two adjacent categories, and the syntax that it gives."""
    if left == right == conjoined:
        return SHIFT, conjoined
    rule, result = _directed(left, right, right_atom, FORWARD, enabled)
    return (rule, result) if rule != NO_RULE else _directed(right, left, left_atom, BACKWARD, enabled)
