"""Values that training never showed, copied from the sentence as names that last for one parse."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from semparse.ccg.grammar.codec import Codec
from semparse.ccg.grammar.symbols import Symbol
from semparse.ccg.lexicon.entries import Copy, Lexicon
from semparse.ccg.lexicon.value_kinds import ANYWHERE, ValueKind, cues_around, placed_leaves
from semparse.ccg.lexicon.words import Reading, Words
from semparse.data.spelling import NUMBER, Spelling, constant
from semparse.data.tokens import MAX_TOKENS, Sentence
from semparse.meaning.notation import unquote
from semparse.meaning.tree import Tree


class Copied(NamedTuple):
    """A sentence with its copies, and a codec that knows their constants."""

    reading: Reading
    codec: Codec
    places: dict[str, set[str]]
    """Where each new constant may go."""

    def allows(self, meaning: Tree) -> bool:
        return all(
            label not in self.places or self.places[label] & {place, ANYWHERE}
            for place, label in placed_leaves(meaning, self.codec)
        )


class Copier:
    """A new value borrows a blank symbol, so parsing never changes or copies the table of symbols."""

    def __init__(self, kinds: list[ValueKind], codec: Codec, lexicon: Lexicon) -> None:
        """Add a blank for each family, spelling and position in a sentence, unless a saved model has it."""
        self.kinds, self._codec, self._lexicon = kinds, codec, lexicon
        stem = codec.style.first_variable.rstrip("0123456789")
        self._variable = re.compile(rf"\$.*|{re.escape(stem)}\d*")
        self._blanks: dict[tuple[str, Spelling], list[int]] = {}
        for kind in kinds:
            if (group := (self._family(kind), kind.spelling)) not in self._blanks:
                label = codec.symbols.symbols[self._known(kind)].label  # which gives a blank its type
                first = len(self._blanks) * MAX_TOKENS
                self._blanks[group] = [
                    codec.symbols.add(Symbol(label, 0, "blank", str(index)), self._family(kind))
                    for index in range(first, first + MAX_TOKENS)
                ]

    def offer(self, sentence: Sentence, reading: Reading, words: Words) -> Copied:
        """Offer each number, and each run of unknown words, as a value of the kinds that fit it."""
        if not self.kinds:
            return Copied(reading, self._codec, {})
        codec, numbers = self._codec, reading.words.copy()
        copies: dict[tuple[int, int, int], Copy] = {}
        borrowed: dict[str, int] = {}
        labels: dict[int, str] = {}
        places: dict[str, set[str]] = defaultdict(set)
        for start, stop, kind in _candidates(reading, self.kinds, self._lexicon):
            label = constant(kind.spelling.write(sentence.typed(start, stop)), codec.language).label
            if codec.language.lambdas and self._variable.fullmatch(unquote(label)):
                continue
            if (number := codec.symbols.find(Symbol(label))) is None:
                blank = self._blanks[self._family(kind), kind.spelling][start]
                number = borrowed.setdefault(unquote(label), blank)
                places[labels.setdefault(number, label)].add(kind.place)
            elif (number,) in self._lexicon.lexemes_of(reading.tokens[start:stop]):
                continue
            copies.setdefault((start, stop, number), Copy(start, stop, kind.stand_in, number))
            span = numbers[start + 1 : stop + 1]
            span[span == 0] = words.number(self._family(kind))
        reading = reading._replace(words=numbers, copies=tuple(copies.values()))
        return Copied(reading, codec.labelling(labels), places)

    def _known(self, kind: ValueKind) -> int:
        return self._lexicon.lexemes[kind.stand_in].constants[0]

    def _family(self, kind: ValueKind) -> str:
        return self._codec.symbols.family_of(self._known(kind))


def _candidates(
    reading: Reading, kinds: Sequence[ValueKind], lexicon: Lexicon
) -> Iterator[tuple[int, int, ValueKind]]:
    """Text needs a cue beside it, or every unknown word would be taken for a name."""
    tokens = reading.tokens
    if not lexicon.matches(tokens):
        return
    named = {position for start, stop, _ in lexicon.name_matches(tokens) for position in range(start, stop)}
    numerals = [position for position, token in enumerate(tokens) if NUMBER.fullmatch(token)]
    spans = [(position, position + 1, True) for position in numerals]
    is_new = [
        not reading.words[position + 1] and position not in named and position not in numerals
        for position in range(len(tokens))
    ]
    for is_unknown, run in groupby(range(len(tokens)), is_new.__getitem__):
        if is_unknown:
            positions = list(run)
            spans.append((positions[0], positions[-1] + 1, False))
    for start, stop, is_number in spans:
        cues = set(cues_around(tokens, start, stop))
        inner = [position for position in range(start, stop) if tokens[position] not in ("'", '"')]
        for kind in sorted(kinds, key=lambda kind: cues.isdisjoint(kind.cues)):
            if inner and kind.is_number == is_number and (is_number or not cues.isdisjoint(kind.cues)):
                yield inner[0], inner[-1] + 1, kind
