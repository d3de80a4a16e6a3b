"""The features of words: of a lexeme in its context, of its template, and of a skipped word.

`words` numbers a sentence's words, with a boundary mark at each end. Each function writes keys at
`features[end:]` and returns their new end.
"""

from typing import Any

from semparse.ccg.features import kinds
from semparse.ccg.features.kinds import key
from semparse.ccg.features.priors import (
    Counts,
    lexeme_bias,
    lexeme_prior,
    prior_feature,
    skip_prior,
    template_prior,
)
from semparse.ccg.kernels.compiling import Array, compiled
from semparse.ccg.kernels.hashing import mix

_WINDOW = 5


@compiled
def context_features(words: Array, start: int, stop: int, family: int, features: Array, end: int) -> int:
    """Pair a constant that the words from `start` to `stop` express with those and all other words."""
    for position in range(len(words)):
        word = words[position]
        if start < position <= stop:
            features[end], end = key(kinds.WORD, word, family, 0), end + 1
        elif position == start:
            features[end] = key(kinds.WORD_BEFORE, word, family, 0)
            features[end + 1], end = key(kinds.PAIR_BEFORE, word, words[position + 1], family), end + 2
        elif position == stop + 1:
            features[end], end = key(kinds.WORD_AFTER, word, family, 0), end + 1
        if start - _WINDOW < position <= start:
            features[end], end = key(kinds.WORD_EARLIER, word, family, 0), end + 1
        if 0 < position < len(words) - 1:
            features[end], end = key(kinds.WORD_ANYWHERE, word, family, 0), end + 1
    return end


@compiled
def constant_features(
    words: Array, start: int, stop: int, constants: Array, symbols: Array, features: Array, end: int
) -> int:
    """Write the context features of a lexeme's constants, once for each family.

    If repeats counted, a lexeme for `to A, B or C` would score so far above `to` that the beam dropped `to`.
    """
    for index in range(len(constants)):
        family, is_repeat = symbols[constants[index]]["family"], False
        for earlier in constants[:index]:
            is_repeat |= symbols[earlier]["family"] == family
        if not is_repeat:
            end = context_features(words, start, stop, family, features, end)
    return end


@compiled
def kept_features(
    words: Array, start: int, stop: int, nodes: Array, term: int, symbols: Array, features: Array, end: int
) -> int:
    """Write the context features of the constants that a template keeps."""
    for node in range(term, term + nodes[term]["size"]):
        head = nodes[node]["head"]
        if head > 0 and not symbols[head]["is_hole"] and not symbols[head]["is_glue"]:
            end = context_features(words, start, stop, symbols[head]["family"], features, end)
    return end


@compiled
def filling_of(constants: Array, start: int, end: int, symbols: Array) -> int:
    """Hash the families of a lexeme's constants, which it shares with its synonyms and with like names."""
    hashed = 0
    for constant in range(start, end):
        hashed += mix(symbols[constants[constant]]["family"])
    return hashed % kinds.WIDE_VALUES


@compiled
def lexeme_features(
    counts: Counts, hashes: Array, match: Any, constant_count: int, features: Array, end: int
) -> int:
    prior = lexeme_prior(
        counts, match["lexeme"], match["base"], match["is_name"] > 0, hashes, match["start"], match["stop"]
    )
    features[end] = key(kinds.LEXEME, match["lexeme"], 0, 0)
    features[end + 1] = prior_feature(kinds.LEXEME_PRIOR, prior)
    features[end + 2] = (
        key(kinds.NAME, match["stop"] - match["start"], 0, 0)
        if match["is_name"]
        else prior_feature(kinds.ASSOCIATION, lexeme_bias(counts, match["base"], constant_count))
    )
    return end + 3


@compiled
def template_features(
    counts: Counts, words: Array, match: Any, template: int, base: float, features: Array, end: int
) -> int:
    features[end] = key(kinds.ENTRY, match["lexeme"], template, 0)
    features[end + 1] = key(kinds.FILLING, match["filling"], template, 0)
    features[end + 2] = key(kinds.TEMPLATE, template, 0, 0)
    features[end + 3] = key(kinds.TEMPLATE_BEFORE, words[match["start"]], template, 0)
    features[end + 4] = key(kinds.TEMPLATE_AFTER, words[match["stop"] + 1], template, 0)
    features[end + 5] = prior_feature(
        kinds.TEMPLATE_PRIOR, template_prior(counts, match["lexeme"], match["filling"], template, base)
    )
    return end + 6


@compiled
def skip_features(counts: Counts, words: Array, position: int, features: Array, end: int) -> int:
    features[end] = key(kinds.SKIP, 0, 0, 0)
    features[end + 1] = key(kinds.SKIP_WORD, words[position + 1], 0, 0)
    features[end + 2] = key(kinds.SKIP_PAIR, words[position], words[position + 1], 1)
    features[end + 3] = key(kinds.SKIP_PAIR, words[position + 1], words[position + 2], 0)
    features[end + 4] = prior_feature(kinds.SKIP_PRIOR, skip_prior(counts, words[position + 1]))
    return end + 5
