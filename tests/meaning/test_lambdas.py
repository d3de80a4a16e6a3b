import pytest

from semparse.meaning.language import Language

SAME = [
    ("(lambda $0 e (and (p $0) (q $0 a)))", "(lambda x e (and (q x a) (p x)))"),
    ("(lambda $0:e (and:<t*,t> (p $0) (q $0)))", "(lambda $7 e (and:<t*,t> (q $7) (p $7)))"),
    ("(_lambda $v0 e (_and (_p $v0) (_and (_q $v0) (_p $v0))))", "(_lambda $0 e (_and (_q $0) (_p $0)))"),
    ("(most $0 (p $0) (several $1 (r $0 $1)))", "(most y (p y) (several z (r y z)))"),
    ("(exists $0 (and (p $0) (exists $0 (q $0))))", "(exists $0 (and (exists $1 (q $1)) (p $0)))"),
    ("(or (exists $0 (p $0)) (exists $1 (q $1)))", "(or (exists $0 (q $0)) (exists $1 (p $1)))"),
]
DIFFERENT = [
    ("(lambda $0 e (lambda $1 e (r $0 $1)))", "(lambda $0 e (lambda $1 e (r $1 $0)))"),
    ("(lambda $0 e (p $0))", "(lambda $0 i (p $0))"),
    ("(lambda $0 e (and (p $0) (q $0)))", "(lambda $0 e (or (p $0) (q $0)))"),
    ("(exists $0 (exists $0 (exists $1 (r $0 $1))))", "(exists $0 (exists $0 (exists $1 (r $1 $1))))"),
    ("(lambda $0 e (r $0 $1))", "(lambda $1 e (r $1 $1))"),
    ("(argmax $0 (p $0) (q $0))", "(argmax $0 (q $0) (p $0))"),
]


def equal(first, second):
    language = Language("sexp", lambdas=True)
    return language.canonical(language.read(first)) == language.canonical(language.read(second))


@pytest.mark.parametrize(("first", "second"), SAME)
def test_variable_names_and_conjunct_order_do_not_matter(first, second):
    assert equal(first, second)


@pytest.mark.parametrize(("first", "second"), DIFFERENT)
def test_everything_else_does(first, second):
    assert not equal(first, second)


@pytest.mark.parametrize(
    ("meanings", "lambdas"),
    [
        (["denver:ci", "(_lambda $0 e (_flight $0))", "(unclosed"], True),
        (["(count $0 (state $0))"], True),
        (["exists(x, red(x))"], True),
        (["(answer (count (state all:e)))"], False),
        (["add(x, square(x))", "max(a, b)"], False),
        (["[IN:GET_WEATHER [SL:LOCATION boston ] ]"], False),
    ],
)
def test_lambda_forms_are_detected(meanings, lambdas):
    assert Language.detect(meanings).lambdas is lambdas
