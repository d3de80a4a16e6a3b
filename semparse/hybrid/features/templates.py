"""Feature templates: what is observed at each site of a hybrid tree, and the parts it is paired with."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from semparse.errors import SettingsError
from semparse.hybrid.grammar.lexicon import NUMERAL, Reading
from semparse.hybrid.grammar.names import Mention
from semparse.hybrid.grammar.symbols import Symbol

EDGE_OF_SENTENCE = "<edge>"
PLAIN_MATCH = "plain"


class Token(NamedTuple):
    text: str
    word: str
    stem: str
    kind: str
    previous: str
    next: str


class Match(NamedTuple):
    mention: Mention
    quality: str


class Child(NamedTuple):
    position: int
    symbol: Symbol


class Neighbour(NamedTuple):
    """A word of the parent that touches a child."""

    word: str
    production: str


class Template(NamedTuple):
    site: str
    observe: Callable[[Any], object]
    """Gives the value seen at one of the site's observations, or None."""


TOKEN_SITES = ("word", "span", "sentence", "start", "end")
"""A token counts for the node that it hangs from, every node above it, every node, or a node's two ends."""

TEMPLATES = {
    "word": Template("word", lambda token: token.word),
    "previous+word": Template("word", lambda token: f"{token.previous} {token.word}"),
    "word+next": Template("word", lambda token: f"{token.word} {token.next}"),
    "previous": Template("word", lambda token: token.previous),
    "next": Template("word", lambda token: token.next),
    "prefix": Template("word", lambda token: token.stem[:4]),
    "suffix": Template("word", lambda token: token.stem[-3:]),
    "is_name": Template("word", lambda token: bool(token.kind) or None),
    "kind": Template("word", lambda token: token.kind or None),
    "known": Template("word", lambda token: token.word[0] != "<" or None),
    "name_word": Template("word", lambda token: token.text if token.kind else None),
    "number+next": Template(
        "word", lambda token: f"{token.text} {token.next}" if token.word == NUMERAL else None
    ),
    "in_span": Template("span", lambda token: token.word),
    "in_sentence": Template("sentence", lambda token: token.word),
    "name_in_sentence": Template("sentence", lambda token: token.text if token.kind else None),
    "first": Template("start", lambda token: token.word),
    "before_first": Template("start", lambda token: token.previous),
    "last": Template("end", lambda token: token.word),
    "after_last": Template("end", lambda token: token.next),
    "name": Template("mention", lambda match: match.mention.constant.label),
    "name_match": Template("mention", lambda match: match.quality),
    "pattern": Template("pattern", lambda pattern: pattern),
    "root": Template("root", lambda _: ""),
    "child": Template("child", lambda child: f"{child.position} {production(child.symbol)}"),
    "child_predicate": Template("child", lambda child: f"{child.position} {child.symbol.rule.predicate()}"),
    "word+child": Template("before", lambda pair: f"{pair.word} {pair.production}"),
    "child+word": Template("after", lambda pair: f"{pair.production} {pair.word}"),
}


def production(symbol: Symbol) -> str:
    """Name a symbol: its rule, and its role if the rule compiles to several."""
    if symbol.rule.variadic:
        return f"{symbol.rule} over {' '.join(symbol.slots)}"
    return f"{symbol.rule} over {symbol.fills}" if len(symbol.rule.slots) > 2 else str(symbol.rule)


def _predicates(symbol: Symbol) -> list[str]:
    return [symbol.rule.predicate()] if symbol.rule.anchor else symbol.rule.labels()


PARTS: dict[str, Callable[[Symbol], Iterable[str]]] = {
    "production": lambda symbol: [production(symbol)],
    "predicate": _predicates,
    "piece": lambda symbol: re.findall(r"[^\W\d_]{2,}", " ".join(symbol.rule.labels())),
    "type": lambda symbol: [symbol.type],
    "any": lambda symbol: [""],
}
"""A production scores as the sum of its parts, so productions that share a part share what they learn."""


def choose(features: Sequence[str], default_parts: Sequence[str]) -> dict[str, dict[str, float]]:
    """Read the `features` setting: for each template, the update rate of each part."""
    chosen = {}
    for feature in features:
        found = re.fullmatch(r"([^:*]+)(?::([^*]+))?(?:\*(\d*\.?\d+))?", str(feature))
        if not found:
            raise SettingsError(f"model.features has {feature!r}; write TEMPLATE[:PART+PART][*RATE]")
        name, parts, rate = found.groups()
        chosen[name] = dict.fromkeys(parts.split("+") if parts else default_parts, float(rate or 1))
        for given, known in [(name, list(TEMPLATES)), *((part, list(PARTS)) for part in chosen[name])]:
            if given not in known:
                raise SettingsError(f"model.features has {given!r}, which is not one of: {', '.join(known)}")
    return chosen


def tokens_of(readings: Sequence[Reading], hide_names: bool) -> list[Token]:
    tokens: list[Token] = []
    for reading in readings:
        words, stems = (reading.words, reading.stems) if hide_names else (list(reading.sentence.tokens),) * 2
        previous, following = [EDGE_OF_SENTENCE, *words[:-1]], [*words[1:], EDGE_OF_SENTENCE]
        tokens += map(Token, reading.sentence.tokens, words, stems, reading.kinds, previous, following)
    return tokens


def matches_of(reading: Reading, doubtful: set[tuple[str, ...]]) -> list[Match]:
    spans, matches = {mention[:2] for mention in reading.mentions}, []
    for mention in reading.mentions:
        start, end = span = mention[:2]
        if any(first <= start and end <= last for first, last in spans - {span}):
            quality = "inside a longer name"
        elif reading.sentence.tokens[start:end] in doubtful:
            quality = "usually a plain word"
        else:
            quality = f"reading {mention.reading + 1}" if mention.reading else PLAIN_MATCH
        matches.append(Match(mention, quality))
    return matches
