from semparse.evaluate.partial import literals
from semparse.meaning.language import Language

LANGUAGE = Language("sexp", lambdas=True)


def written(text):
    return sorted(map(LANGUAGE.write, literals(LANGUAGE.read(text), LANGUAGE).elements()))


def test_literals_hide_variables():
    form = "(_lambda $0 e (_exists x (_and (_from x denver:_ci) (_or (_< (_fare x) 9) (_= (_fare x) $0)))))"
    assert written(form) == ["(_< (_fare *) 9)", "(_= (_fare *) *)", "(_from * denver:_ci)"]


def test_a_nested_binder_adds_its_own_literals():
    assert written("(capacity (the $0 (and (jet $0) (jet $0))))") == ["(capacity *)", "(jet *)"]


def test_a_bare_constant_is_one_literal():
    assert written("dl:al") == ["dl:al"]
