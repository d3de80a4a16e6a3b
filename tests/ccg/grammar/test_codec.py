import pytest

from tests.ccg.calculus import LANGUAGE, Calculus


@pytest.mark.parametrize("constant", ["x", "x1"])
def test_a_variable_is_never_named_like_a_constant_under_it(constant):
    form = f"(lambda y e (exists z (and (near y z) (near z {constant}))))"
    calculus = Calculus(form)
    calculus.codec.style.first_variable = "x"
    meaning = calculus.codec.meaning(calculus.categories[0].term)
    assert LANGUAGE.canonical(meaning) == LANGUAGE.canonical(LANGUAGE.read(form))
