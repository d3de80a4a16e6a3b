"""A small lambda-calculus corpus, and a slow reducer that shares nothing with the compiled one."""

import semparse
from semparse.ccg.grammar.terms import LAMBDA, Term

CITIES = ["oslo", "lima", "pune", "cork"]
SHAPES = [
    ("flights from {0}", "(lambda $0 e (and (flight $0) (from $0 {0}:ci)))"),
    ("show flights to {0}", "(lambda $0 e (and (flight $0) (to $0 {0}:ci)))"),
    ("flights from {0} to {1}", "(lambda $0 e (and (flight $0) (from $0 {0}:ci) (to $0 {1}:ci)))"),
    ("show cheapest flights to {0}", "(argmin $0 (and (flight $0) (to $0 {0}:ci)) (fare $0))"),
    ("count trains from {0}", "(count $0 (and (train $0) (from $0 {0}:ci)))"),
    ("trains", "(lambda $0 e (train $0))"),
    ("fares of trains to {0}", "(lambda $0 e (exists $1 (and (train $1) (to $1 {0}:ci) (= (fare $1) $0))))"),
]
PAIRS = [
    (sentence.format(*cities), meaning.format(*cities))
    for cities in zip(CITIES, CITIES[1:] + CITIES[:1], strict=True)
    for sentence, meaning in SHAPES
]


def trained(pairs=PAIRS, model="fubl", entities=(), **changes):
    settings = {"calibration_share": 0, "learner.epochs": 3} | {
        f"model.{name}": value for name, value in changes.items()
    }
    return semparse.train(pairs, entities, model=model, settings=settings)


def means(parser, sentence, meaning):
    language = parser.language
    return language.canonical(parser.parse(sentence).tree) == language.canonical(language.read(meaning))


def evaluate(term, scope=()):
    """Turn lambdas into Python functions, whose own scoping rules out capture."""
    if term.head == LAMBDA:
        return lambda value: evaluate(term.children[0], (*scope, value))
    arguments = [evaluate(child, scope) for child in term.children]
    value = scope[~term.head] if term.head < 0 else (term.head,)
    for argument in arguments:
        value = value(argument) if callable(value) else (*value, argument)
    return value


def normal_form(value, symbols, depth=0):
    if callable(value):
        return Term(LAMBDA, (normal_form(value((~depth,)), symbols, depth + 1),))
    head, children = value[0], [normal_form(child, symbols, depth) for child in value[1:]]
    if head > 0 and symbols.is_associative[head]:
        children = [
            each for child in children for each in (child.children if child.head == head else [child])
        ]
    return Term(head, tuple(sorted(children) if head > 0 and symbols.is_commutative[head] else children))
