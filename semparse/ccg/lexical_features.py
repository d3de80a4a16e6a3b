"""The features of words: of a lexeme in its context, of its template, and of a skipped word.

`words` numbers a sentence's words, with a boundary mark at each end. Each function writes keys at
`features[end:]` and returns their new end.
"""

from typing import Any

from semparse.ccg import features as kinds
from semparse.ccg.compiled import Array, compiled, mix
from semparse.ccg.features import key

_WINDOW = 4
TEMPLATE_FEATURES = 5


@compiled
def context_features(words: Array, start: int, stop: int, family: int, features: Array, end: int) -> int:
    """Pair a constant that the words from `start` to `stop` express with those and all other words."""
    for position in range(len(words)):
        word = words[position]
        if start < position <= stop:
            features[end], end = key(kinds.WORD, word, family, 0), end + 1
        elif position == start:
            features[end], end = key(kinds.WORD_BEFORE, word, family, 0), end + 1
        elif position == stop + 1:
            features[end], end = key(kinds.WORD_AFTER, word, family, 0), end + 1
        if start - _WINDOW < position <= start:
            features[end], end = key(kinds.WORD_EARLIER, word, family, 0), end + 1
        if 0 < position < len(words) - 1:
            features[end], end = key(kinds.WORD_ANYWHERE, word, family, 0), end + 1
    return end


@compiled
def filling_of(constants: Array, start: int, end: int, symbols: Array) -> int:
    """Hash the families of a lexeme's constants, which it shares with its synonyms and with like names."""
    hashed = 0
    for constant in range(start, end):
        hashed += mix(symbols[constants[constant]]["family"])
    return hashed % kinds.WIDE_VALUES


@compiled
def lexeme_features(match: Any, constant_count: int, features: Array, end: int) -> int:
    features[end] = key(kinds.LEXEME, match["lexeme"], 0, 0)
    features[end + 1] = key(kinds.NAME, match["stop"] - match["start"], constant_count, 0)
    return int(end + 1 + match["is_name"])


@compiled
def template_features(
    words: Array, start: int, stop: int, lexeme: int, filling: int, template: int, features: Array, end: int
) -> int:
    features[end] = key(kinds.TEMPLATE, template, 0, 0)
    features[end + 1] = key(kinds.ENTRY, lexeme, template, 0)
    features[end + 2] = key(kinds.FILLING, filling, template, 0)
    features[end + 3] = key(kinds.TEMPLATE_BEFORE, words[start], template, 0)
    features[end + 4] = key(kinds.TEMPLATE_AFTER, words[stop + 1], template, 0)
    return end + TEMPLATE_FEATURES


@compiled
def skip_features(words: Array, position: int, features: Array, end: int) -> int:
    features[end] = key(kinds.SKIP, 0, 0, 0)
    features[end + 1] = key(kinds.SKIP_WORD, words[position + 1], 0, 0)
    features[end + 2] = key(kinds.SKIP_PAIR, words[position], words[position + 1], 1)
    features[end + 3] = key(kinds.SKIP_PAIR, words[position + 1], words[position + 2], 0)
    return end + 4
