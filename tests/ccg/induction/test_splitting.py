from hypothesis import given
from hypothesis import strategies as st

from semparse.ccg.grammar.terms import Category
from tests.ccg.calculus import FORMS, Calculus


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
