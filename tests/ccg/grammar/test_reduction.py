from hypothesis import given

from semparse.ccg.grammar.symbols import Symbol
from semparse.ccg.grammar.syntax import BACKWARD, ENTITY, FORWARD, PROPERTY, atom, slash, write_syntax
from semparse.ccg.grammar.terms import Category, Term, abstract, variable
from tests.ccg.calculus import FORMS, LANGUAGE, Calculus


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
