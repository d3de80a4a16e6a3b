"""How words of a sentence are written as a constant: `New York` as `'new york'` or `new_york:ci`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from string import capwords
from typing import NamedTuple

from semparse.data.tokens import Sentence, Tokenizer
from semparse.errors import MeaningError
from semparse.meaning.language import Language
from semparse.meaning.notation import quote, quote_mark, unquote
from semparse.meaning.tree import Tree

NUMBER = re.compile(r"-?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)")
_CASES: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "title": lambda text: capwords(text) if text.islower() else text,
    "typed": str,
    "upper": str.upper,
}
_JOINERS = (" ", "_", "-", "")
_AFFIXES = re.compile(r"([{<@#$]?)(.+?)([}>]?(?::[^\W\d][\w<>,*]*)?)", re.DOTALL)


class Spelling(NamedTuple):
    mark: str = ""
    """The quotation mark, if any."""
    prefix: str = ""
    suffix: str = ""
    case: str = "typed"
    joiner: str = " "

    def write(self, typed: str) -> str:
        if NUMBER.fullmatch(number := typed.replace("−", "-")):
            typed = number.replace(",", "")
        text = self.prefix + self.joiner.join(_CASES[self.case](typed).split()) + self.suffix
        return quote(text, self.mark) if self.mark else text


def constant(label: str, language: Language) -> Tree:
    """Make a leaf that reads back as itself, so that a user's words can never become structure."""
    leaf = Tree(label)
    probe = Tree("f", (leaf,))
    try:
        if language.read(language.write(probe)) == probe:
            return leaf
    except MeaningError:
        pass
    if language.notation == "brackets":  # it has no quotes
        return Tree(" ".join(label.translate(str.maketrans("[]", "()")).split()))
    return Tree(quote(label, '"'))


def occurrences(sentence: Sentence, label: str) -> list[tuple[int, int]]:
    """Find the spans that have a constant's letters, whatever its case, spacing, quotes or type."""
    spans = []
    for letters in _letters(label):
        for start in range(len(sentence.tokens)):
            rest = letters
            for end, token in enumerate(sentence.tokens[start:], start + 1):
                piece = token.replace(",", "")
                if rest.startswith(piece):
                    rest = rest[len(piece) :]
                elif token != "-" or end == start + 1:
                    break
                if not rest:
                    spans.append((start, end))
                    break
    return list(dict.fromkeys(spans))


@lru_cache(maxsize=1 << 14)
def _letters(label: str) -> tuple[str, ...]:
    whole, core = (
        "".join(Tokenizer().phrase(text)).replace(",", "") for text in (unquote(label), _split(label)[1])
    )
    return tuple(
        letters for letters in dict.fromkeys([whole, core, core[:1] + core[1:].replace("-", "")]) if letters
    )


def spellings(label: str, typed: str) -> Iterator[Spelling]:
    """Yield every spelling that turns the typed words into the label, the plainest first."""
    prefix, _, suffix = _split(label)
    for affixes in dict.fromkeys([("", ""), (prefix, suffix)]):
        for case in _CASES:
            for joiner in _JOINERS:
                spelling = Spelling(quote_mark(label), *affixes, case, joiner)
                if spelling.write(typed) == label:
                    yield spelling


def count_habits(found: Iterable[Spelling]) -> Counter[tuple[str, str]]:
    """Count each pairing of case and joiner, over the spellings of every kind of value."""
    return Counter((each.case, each.joiner) for each in found)


def choose_spelling(
    votes: Counter[Spelling], habits: Counter[tuple[str, str]], joiner: str | None = None
) -> Spelling:
    """Where a kind's own votes leave case or spacing open, the habits decide, and then `joiner`."""
    return max(votes, key=lambda each: (votes[each], habits[each.case, each.joiner], each.joiner == joiner))


def _split(label: str) -> tuple[str, ...]:
    parts = _AFFIXES.fullmatch(unquote(label))
    return parts.groups() if parts else ("", "", "")
