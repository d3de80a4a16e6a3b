"""Learn which slots take names, numbers or copied text, and which names the examples themselves give."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import mode
from typing import NamedTuple

from semparse.data.spelling import NUMBER, Spelling, choose_spelling, count_habits, occurrences, spellings
from semparse.data.training_set import Name, Pair
from semparse.hybrid.grammar.arguments import Arguments
from semparse.hybrid.grammar.lexicon import Lexicon
from semparse.hybrid.grammar.names import Names
from semparse.hybrid.induction.slots import Partition, places_in
from semparse.meaning.notation import quote_mark
from semparse.meaning.tree import Tree

_OPEN_SLOT = 3
"""A slot copies new text once it has copied this many different values."""
_FORGET_ONCE = 0.75
_COPIES_PER_EPOCH = 6
_SHARED = 0.7
"""Two slots take the same names if this share of the smaller one's values are in the other."""


class Values(NamedTuple):
    lexicon: Lexicon
    groups: dict[str, list[str]]
    """The groups of values that each slot takes."""


class _Use(NamedTuple):
    """A value in a slot, and how its sentence expresses it."""

    value: Tree
    types: list[str]
    """Of the listed names that match."""
    phrase: tuple[str, ...] = ()
    """The words that spell it, if any do."""
    spellings: Sequence[Spelling] = ()

    @property
    def numeric(self) -> bool:
        return bool(self.spellings and len(self.phrase) == 1 and NUMBER.fullmatch(self.phrase[0]))


def induce_values(
    pairs: Sequence[Pair], names: Sequence[Name], arguments: Arguments, listed: Lexicon
) -> Values:
    lexicon = Lexicon(listed.language, Names(listed.language))
    groups: dict[str, list[str]] = defaultdict(list)
    named: dict[str, list[_Use]] = {}
    copyable: dict[str, list[_Use]] = {}

    all_uses = _uses(pairs, arguments, listed)
    habits = count_habits(each for uses in all_uses.values() for use in uses for each in use.spellings)

    hosts = _hosts(all_uses)
    for slot, uses in all_uses.items():
        for spelling in dict.fromkeys(use.spellings[0] for use in uses if use.numeric):
            groups[slot].append(_group(lexicon.numbers, "number", spelling))
        uses = _expressed([use for use in uses if not use.numeric])
        copied = Counter(use.value for use in uses if use.phrase)
        votes = Counter(spelling for use in uses for spelling in use.spellings)
        if votes and len(copied) >= _OPEN_SLOT:
            spelling = choose_spelling(votes, habits)
            groups[slot].append(_group(lexicon.copies, "text", spelling))
            if sum(count == 1 for count in copied.values()) > copied.total() / 2:
                # Free text: a value seen once is no name.
                uses = [use for use in uses if use.types or copied[use.value] > 1]
            copyable[slot] = [use for use in uses if spelling in use.spellings]
        if len(copied) > 1 or any(use.types for use in uses):
            named[slot] = uses

    lexicon.forgetting = _forgetting(list(copyable.values()))
    _add_names(named, names, lexicon, groups)
    for slot, host in hosts.items():
        groups[slot] = list(dict.fromkeys(groups[slot] + groups[host]))
    return Values(lexicon, groups)


def _uses(pairs: Sequence[Pair], arguments: Arguments, listed: Lexicon) -> dict[str, list[_Use]]:
    canonical = listed.language.canonical
    uses: dict[str, list[_Use]] = defaultdict(list)
    for sentence, meaning in pairs:
        types: dict[Tree, list[str]] = defaultdict(list)
        for mention in listed.mentions(sentence):
            types[canonical(mention.constant)].append(mention.group)
        for slot, tree in places_in(meaning, arguments):
            use = _Use(tree, types.get(canonical(tree), []) if types else [])
            for start, end in [] if tree.children else occurrences(sentence, tree.label):
                found = list(spellings(tree.label, sentence.typed(start, end)))
                if not use.spellings and (found or not use.phrase):
                    use = use._replace(phrase=sentence.tokens[start:end], spellings=found)
            if use.types or not tree.children:
                uses[slot].append(use)
    return uses


def _hosts(all_uses: dict[str, list[_Use]]) -> dict[str, str]:
    """A slot that has held just one name takes whatever the slot with the most names, and that one, takes."""
    spelled = {
        slot: {use.value for use in _expressed(uses) if use.phrase and not use.numeric}
        for slot, uses in all_uses.items()
    }
    several = sorted(
        (slot for slot in spelled if len(spelled[slot]) > 1), key=lambda slot: len(spelled[slot])
    )
    return {
        slot: host
        for slot in spelled
        if len(spelled[slot]) == 1
        for host in several
        if spelled[slot] < spelled[host]
    }


def _expressed(uses: list[_Use]) -> list[_Use]:
    """Drop constants that words spell only by chance, as `all` in `state(all)`."""
    balance: Counter[Tree] = Counter()
    for use in uses:
        balance[use.value] += 3 if use.types or use.phrase else -1
    return [use for use in uses if use.types or (use.phrase and balance[use.value] >= 0)]


def _forgetting(slots: list[list[_Use]]) -> dict[tuple[str, ...], float]:
    """Names seen once tell where new ones will come (Good 1953), but every open slot needs some practice."""
    counts = Counter(use.phrase for uses in slots for use in uses)
    shares: dict[tuple[str, ...], float] = {}
    for uses in slots:
        for use in uses:
            once = counts[use.phrase] == 1 and not use.types
            share = _FORGET_ONCE if once else min(_FORGET_ONCE / 2, _COPIES_PER_EPOCH / len(uses))
            shares[use.phrase] = min(share, shares.get(use.phrase, 1.0))
    return shares


def _group(groups: dict[str, Spelling], kind: str, spelling: Spelling) -> str:
    for name, known in groups.items():
        if known == spelling:
            return name
    name = f"{kind} {len(groups) + 1}" if groups else kind
    groups[name] = spelling
    return name


def _add_names(
    named: dict[str, list[_Use]], names: Sequence[Name], lexicon: Lexicon, groups: dict[str, list[str]]
) -> None:
    """Put the examples' names and the listed ones into groups, and give each slot its groups."""
    shared = Partition()
    values = {slot: {use.value for use in uses} for slot, uses in named.items()}
    for first, second in combinations(named, 2):
        if len(values[first] & values[second]) >= max(
            2, _SHARED * min(len(values[first]), len(values[second]))
        ):
            shared.join(first, second)

    seen_in: dict[Tree, dict[str, None]] = defaultdict(dict)
    untyped_groups: dict[str, None] = {}
    for slot, uses in named.items():
        types = _cover(uses)
        own = types[0] if types else shared.find(slot)
        groups[slot] += types or [own]
        marks = [quote_mark(use.value.label) for use in uses]
        marks = marks or [lexicon.copies[group].mark for group in groups[slot] if group in lexicon.copies]
        for group in groups[slot]:
            lexicon.names.marks.setdefault(group, mode(marks or [""]))
        by_count = Counter((use.phrase, use.value) for use in uses if use.phrase and not use.types)
        for (phrase, value), _ in by_count.most_common():
            lexicon.names.add(phrase, value, (own,))
        for use in uses:
            seen_in[lexicon.language.canonical(use.value)][own] = None
            if "" in use.types:
                untyped_groups[own] = None

    fallback = list(untyped_groups) or [
        group for group in lexicon.names.marks if group not in lexicon.copies | lexicon.numbers
    ]
    numbered = lexicon.numbered(seen_in)
    for phrase, constant, kind in names:
        seen = seen_in.get(lexicon.language.canonical(constant))
        if lexicon.is_number(constant) and not seen and kind not in lexicon.names.marks:
            lexicon.name_number(phrase, constant, numbered)
        else:
            lexicon.names.add(phrase, constant, (kind,) if kind else tuple(seen or fallback))


def _cover(uses: list[_Use]) -> list[str]:
    """Choose few listed types that account for a slot's values, the commonest first."""
    types = []
    pending = [use for use in uses if any(use.types)]
    while pending:
        types.append(
            Counter(kind for use in pending for kind in dict.fromkeys(use.types) if kind).most_common(1)[0][0]
        )
        pending = [use for use in pending if types[-1] not in use.types]
    return types
