from hypothesis import given

from semparse.ccg.lexicon.factoring import Factoring, filled
from tests.ccg.calculus import FORMS, LANGUAGE, Calculus


@given(FORMS)
def test_factoring_and_printing_lose_nothing(form):
    calculus = Calculus(form)
    (category,) = calculus.categories
    refilled = filled(*Factoring(calculus.symbols)(category), calculus.symbols)
    assert calculus.digest(refilled) == calculus.digest(category) != 0
    assert LANGUAGE.canonical(calculus.codec.meaning(refilled.term)) == LANGUAGE.canonical(
        LANGUAGE.read(form)
    )
