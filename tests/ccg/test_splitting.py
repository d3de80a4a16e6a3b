import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semparse.ccg.grammar.codec import Codec
from semparse.ccg.grammar.reduction import Workspace, digest, reduce
from semparse.ccg.grammar.rules import COMPOSE, NO_RULE, RAISE, combinators, combine
from semparse.ccg.grammar.style import Style
from semparse.ccg.grammar.symbols import Symbol, Symbols
from semparse.ccg.grammar.syntax import (
    BACKWARD,
    ENTITY,
    FORWARD,
    PROPERTY,
    as_atom,
    atom,
    slash,
    write_syntax,
)
from semparse.ccg.grammar.terms import NODE, Category, Term, abstract, flatten, unflatten, variable
from semparse.ccg.grammar.types import Types
from semparse.ccg.induction.splitting import Splitter
from semparse.ccg.lexicon.factoring import Factoring, filled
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


@given(FORMS, st.randoms(use_true_random=False))
def test_every_split_recombines_to_its_parent(form, random):
    calculus = Calculus(form)
    parent = calculus.categories[0]
    for _ in range(3):  # halves are split again, which reaches composition
        splits = list(calculus.splitter.splits(parent))
        for left, right in splits:
            assert calculus.combine(left, right) == Category(parent.syntax, calculus.sorted(parent.term))
        if splits:
            parent = random.choice(random.choice(splits))


@given(FORMS)
def test_factoring_and_printing_lose_nothing(form):
    calculus = Calculus(form)
    (category,) = calculus.categories
    refilled = filled(*Factoring(calculus.symbols)(category), calculus.symbols)
    assert calculus.digest(refilled) == calculus.digest(category) != 0
    assert LANGUAGE.canonical(calculus.codec.meaning(refilled.term)) == LANGUAGE.canonical(
        LANGUAGE.read(form)
    )


@given(FORMS, FORMS)
def test_digests_agree_with_the_language(first, second):
    calculus = Calculus(first, second)
    is_same = LANGUAGE.canonical(LANGUAGE.read(first)) == LANGUAGE.canonical(LANGUAGE.read(second))
    assert (len(set(map(calculus.digest, calculus.categories))) == 1) == is_same


def test_nested_quantifiers_never_capture():
    expected = "(lambda $0 e (exists $1 (and (r $0 $1) (exists $2 (and (r $1 $2) (p $2))))))"
    calculus = Calculus(expected, "(lambda $0 e (p $0))")
    exists, relation = (
        calculus.symbols.find(Symbol("exists", 1, "binder")),
        calculus.symbols.find(Symbol("r", 2)),
    )
    body = Term(calculus.conjunction, (Term(relation, (variable(1), variable(2))), variable(0, variable(2))))
    borders = Category(slash(PROPERTY, FORWARD, PROPERTY), abstract(2, Term(exists, (abstract(1, body),))))
    applied = calculus.combine(borders, calculus.combine(borders, calculus.categories[1]))
    composed = calculus.combine(calculus.combine(borders, borders), calculus.categories[1])
    assert applied == composed
    assert LANGUAGE.canonical(calculus.codec.meaning(applied.term)) == LANGUAGE.canonical(
        LANGUAGE.read(expected)
    )


def test_type_raising_lets_a_subject_join_its_verb_first():
    calculus = Calculus("a", "b", "(lambda $0 e (r $0 a))")
    subject, other, _ = calculus.categories
    relation = calculus.symbols.find(Symbol("r", 2))
    verb = Category(
        slash(slash(atom(0, True), BACKWARD, ENTITY), FORWARD, ENTITY),
        abstract(2, Term(relation, (variable(1), variable(0)))),
    )
    assert write_syntax(calculus.combine(subject, verb).syntax) == "S/NP"
    assert calculus.combine(calculus.combine(subject, verb), other) == calculus.combine(
        subject, calculus.combine(verb, other)
    )


@pytest.mark.parametrize(
    ("first", "second", "compatible"),
    [("city", "place", True), ("place", "city", True), ("city", "river", False), ("city", "e", True)],
)
def test_types_are_compatible_along_the_hierarchy(first, second, compatible):
    types = Types.fit("(place (city place) // a comment\n (river place))", f"((big {first} t))", [])
    accepted = types.masks("big", 1, "plain", "")[1][0]
    assert bool(accepted & types.masks(f"x:{second}", 0, "plain", "")[0]) == compatible
