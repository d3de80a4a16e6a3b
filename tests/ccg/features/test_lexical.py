import numpy as np

from semparse.ccg.features.lexical import constant_features


def test_a_lexeme_gets_its_context_once_for_each_family():
    """More would let `to A, B or C` outscore the plain `to` by more than the beam's margin."""
    words = np.array([1, 5, 6, 7, 1])
    symbols = np.array([(0,), (3,), (4,), (4,)], dtype=[("family", "i4")])

    def features(*constants):
        keys = np.zeros(100, np.int64)
        return sorted(keys[: constant_features(words, 1, 2, np.array(constants), symbols, keys, 0)])

    assert features(1) != features(2)
    assert features(1, 2, 1, 3, 1) == sorted(features(1) + features(2))
