"""Random lambda forms, and the compiled rules applied to them one step at a time."""

import numpy as np
from hypothesis import strategies as st

from semparse.ccg.grammar.codec import Codec
from semparse.ccg.grammar.reduction import Workspace, digest, reduce
from semparse.ccg.grammar.rules import COMPOSE, NO_RULE, RAISE, combinators, combine
from semparse.ccg.grammar.style import Style
from semparse.ccg.grammar.symbols import Symbol, Symbols
from semparse.ccg.grammar.syntax import PROPERTY, as_atom
from semparse.ccg.grammar.terms import NODE, Category, flatten, unflatten
from semparse.ccg.grammar.types import Types
from semparse.ccg.induction.splitting import Splitter
from semparse.meaning.language import Language
from tests.ccg.toy import evaluate, normal_form

LANGUAGE = Language("sexp", lambdas=True)


@st.composite
def truths(draw, names, depth):
    kind = draw(st.sampled_from(["p", "q", "r", *(["and", "and", "or", "not", "exists"] if depth else [])]))
    if kind in ("and", "or"):
        return f"({kind} {' '.join(draw(st.lists(truths(names, depth - 1), min_size=2, max_size=3)))})"
    if kind == "not":
        return f"(not {draw(truths(names, depth - 1))})"
    if kind == "exists":
        name = f"${len(names)}"
        return f"(exists {name} (and (p {name}) {draw(truths((*names, name), depth - 1))}))"
    if kind == "r" and depth and draw(st.booleans()):
        name = f"${len(names)}"
        return f"(r {names[-1]} (argmax {name} {draw(truths((*names, name), depth - 1))} (size {name})))"
    second = f" {draw(st.sampled_from([*names, 'a', 'b']))}" if kind == "r" else ""
    return f"({kind} {draw(st.sampled_from(names))}{second})"


FORMS = truths(("$0",), 3).map(lambda body: f"(lambda $0 e {body})")


class Calculus:
    def __init__(self, *forms):
        trees = [LANGUAGE.read(form) for form in ("(lambda $0 e (and (p $0) (q $0)))", *forms)]
        self.symbols = Symbols(Types())
        self.codec = Codec(LANGUAGE, Style.fit(trees, LANGUAGE), self.symbols)
        self.categories = [self.codec.learn(tree, {}) for tree in trees][1:]
        self.conjunction = self.symbols.find(Symbol("and", 0, "connective"))
        self.splitter = Splitter(self.symbols, self.conjunction, PROPERTY, composes=True)

    def combine(self, left, right):
        """Combine with the compiled rules, and check the reduction against the slow one."""
        rule, syntax = combine(
            left.syntax,
            as_atom(left.syntax),
            right.syntax,
            as_atom(right.syntax),
            1 << COMPOSE | 1 << RAISE,
            PROPERTY,
        )
        assert rule != NO_RULE
        combinator = combinators(self.conjunction, PROPERTY)[rule]
        parts = [flatten(term) for term in (combinator, left.term, right.term)]
        starts = np.cumsum([0, *map(len, parts)]).tolist()
        nodes = np.concatenate([*parts, np.zeros(500, NODE)])
        assert reduce(nodes, *starts, self.symbols.table.rows, Workspace.allocate(500))
        result = self.sorted(unflatten(nodes, starts[-1]))
        assert result == normal_form(
            evaluate(combinator)(evaluate(left.term))(evaluate(right.term)), self.symbols
        )
        return Category(syntax, result)

    def sorted(self, term):
        return normal_form(evaluate(term), self.symbols)

    def digest(self, category):
        return digest(
            flatten(category.term),
            0,
            category.syntax,
            self.symbols.table.rows,
            Workspace.allocate(500).places,
        )
