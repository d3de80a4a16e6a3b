"""Which kinds of constant the training examples spell from their sentences, and how."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semparse.ccg.grammar.codec import Codec
from semparse.ccg.grammar.symbols import Symbol
from semparse.ccg.lexicon.entries import Lexicon, Phrase
from semparse.data.spelling import NUMBER, Spelling, choose_spelling, count_habits, occurrences, spellings
from semparse.data.training_set import Pair
from semparse.meaning.tree import Tree

_LEAST_TEXT_VALUES = 3
ANYWHERE = ""
"""The place of a constant that declares its type, which the chart checks."""


class ValueKind(NamedTuple):
    """Constants that training shows being spelled from the sentence."""

    place: str
    is_number: bool
    spelling: Spelling
    stand_in: int
    """The lexeme of a known value, which lends a copy its type and templates."""
    cues: list[str]
    """The words seen just before and just after a value."""


class _Use(NamedTuple):
    lexeme: int
    spellings: list[Spelling]
    cues: list[str]


def fit_kinds(pairs: Sequence[Pair], codec: Codec, lexicon: Lexicon) -> list[ValueKind]:
    """Return the kinds whose new values may be copied, the commonest first."""
    groups = _grouped_uses(pairs, codec, lexicon)
    habits = count_habits(each for uses in groups.values() for use in uses for each in use.spellings)
    kinds = []
    for (place, _, is_number), uses in sorted(groups.items(), key=lambda group: -len(group[1])):
        values = Counter(use.lexeme for use in uses)
        if is_number or len(values) >= _LEAST_TEXT_VALUES:
            is_bare = codec.language.notation != "brackets" and not uses[0].spellings[0].mark
            votes = Counter(each for use in uses for each in use.spellings)
            spelling = choose_spelling(votes, habits, "_" if is_bare else None)
            cues = sorted({cue for use in uses for cue in use.cues})
            kinds.append(ValueKind(place, is_number, spelling, values.most_common(1)[0][0], cues))
    return kinds


def _grouped_uses(
    pairs: Sequence[Pair], codec: Codec, lexicon: Lexicon
) -> dict[tuple[str, str, bool], list[_Use]]:
    """Group the spelled names by declared type, or else by their place in the meaning."""
    groups: dict[tuple[str, str, bool], list[_Use]] = defaultdict(list)
    for sentence, meaning in pairs:
        for place, label in placed_leaves(meaning, codec):
            number = codec.symbols.find(Symbol(label)) or 0
            for start, stop in occurrences(sentence, label):
                words = sentence.tokens[start:stop]
                lexeme = lexicon.lexemes_of(words).get((number,))
                if lexeme and (found := list(spellings(label, sentence.typed(start, stop)))):
                    declared = found[-1].suffix.partition(":")[2]
                    is_number = len(words) == 1 and bool(NUMBER.fullmatch(words[0]))
                    groups[ANYWHERE if declared else place, declared, is_number].append(
                        _Use(lexeme, found, cues_around(sentence.tokens, start, stop))
                    )
    return groups


def cues_around(tokens: Phrase, start: int, stop: int) -> list[str]:
    return [f"{word} _" for word in tokens[:start][-1:]] + [f"_ {word}" for word in tokens[stop : stop + 1]]


def placed_leaves(meaning: Tree, codec: Codec) -> Iterator[tuple[str, str]]:
    """Yield each leaf's place and label."""
    for node in meaning.nodes():
        is_list = node.label in codec.style.variadic or node.label in codec.language.unordered
        for position, child in enumerate(node.children):
            if not child.children:
                yield f"{node.label}#{0 if is_list else position}", child.label
