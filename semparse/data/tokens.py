"""The one tokeniser that training and parsing share."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from statistics import mean
from typing import NamedTuple

import regex

from semparse.errors import SentenceError

MAX_TOKENS = 100
MAX_CHARACTERS = 5000

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
_LETTER = rf"[\w--{_UNSPACED}--_]"
_TOKEN = regex.compile(
    rf"""(?P<unspaced>{_UNSPACED}+)
    | (?:(?<!{_LETTER})[-−])? (?:(?<![\w.])\.)? \d+ (?:[.:]\d+ | ,\d{{3}}(?!\d))*
    | (?:(?<={_LETTER})['’])? [{_LETTER}--\d]+
    | [^\s\p{{C}}_.,?!¿¡…。，？！、؟،]""",
    regex.VERBOSE | regex.VERSION1,
)
_UNSPACED_RUN = regex.compile(f"{_UNSPACED}+")
_GRAPHEME = regex.compile(r"\X")
_ACCENT = regex.compile(r"[\u0300-\u036f]")
_STRAIGHT = str.maketrans("‘’“”„«»−–—", '\'\'"""""---')
_LONGEST_WORD = 12


class Sentence(NamedTuple):
    text: str
    tokens: tuple[str, ...]
    """Folded: no case, no accents, straight quotes."""
    offsets: tuple[tuple[int, int], ...]

    def typed(self, start: int, end: int) -> str:
        """Return a span of tokens as it was typed."""
        return self.text[self.offsets[start][0] : self.offsets[end - 1][1]]


class Tokenizer:
    """Splits text into words, numbers and symbols, and drops sentence punctuation.

    Scripts written without spaces are cut into the fewest known `words`, else into characters.
    """

    def __init__(self, words: Iterable[str] = ()) -> None:
        self.words = frozenset(words)

    @classmethod
    def fit(cls, sentences: Sequence[str], names: Iterable[str] = ()) -> "Tokenizer":
        """Learn the words of unspaced scripts, if the sentences come already segmented."""
        runs = [found for text in sentences if (found := _UNSPACED_RUN.findall(text))]
        words = [run for found in runs for run in found]
        if not runs or mean(map(len, runs)) < 4 or mean(len(_GRAPHEME.findall(w)) for w in words) > 4:
            return cls()
        return cls(words + [run for name in names for run in _UNSPACED_RUN.findall(name)])

    def sentence(self, text: str) -> Sentence:
        """Tokenise a sentence, refusing one that is empty or past the limits."""
        if not isinstance(text, str):
            raise SentenceError(f"a sentence must be a string, not {text!r:.80}")
        if len(text) > MAX_CHARACTERS:
            raise SentenceError(f"the sentence has {len(text)} characters; the limit is {MAX_CHARACTERS}")
        if "\ufffd" in text:
            raise SentenceError("the sentence is not valid UTF-8")
        offsets = tuple(self._offsets(text))
        if not offsets:
            raise SentenceError("the sentence has no words")
        if len(offsets) > MAX_TOKENS:
            raise SentenceError(f"the sentence has {len(offsets)} tokens; the limit is {MAX_TOKENS}")
        return Sentence(text, tuple([_fold(text[start:end]) for start, end in offsets]), offsets)

    def phrase(self, text: str) -> tuple[str, ...]:
        """Tokenise a name, so that it can be found in sentences."""
        return tuple([_fold(text[start:end]) for start, end in self._offsets(text)])

    def _offsets(self, text: str) -> Iterator[tuple[int, int]]:
        for match in _TOKEN.finditer(text):
            if match.lastgroup:
                yield from self._segment(text, *match.span())
            else:
                yield match.span()

    def _segment(self, text: str, start: int, end: int) -> list[tuple[int, int]]:
        cuts = [start, *(match.end() for match in _GRAPHEME.finditer(text, start, end))]
        fewest = [(0, 0)]  # for each cut: the number of pieces before it, and the previous cut
        for right in range(1, len(cuts)):
            fewest.append(
                min(
                    (fewest[left][0] + 1, left)
                    for left in range(max(0, right - _LONGEST_WORD), right)
                    if left == right - 1 or text[cuts[left] : cuts[right]] in self.words
                )
            )
        pieces, right = [], len(cuts) - 1
        while right:
            left = fewest[right][1]
            pieces.append((cuts[left], cuts[right]))
            right = left
        return pieces[::-1]


@lru_cache(maxsize=1 << 13)
def _fold(token: str) -> str:
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", token.casefold()))
    return unicodedata.normalize("NFC", plain).translate(_STRAIGHT) or token
