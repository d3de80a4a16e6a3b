"""Recognise the functions that take a list of arguments, and learn the order that they write them in."""

from collections import Counter, defaultdict
from itertools import combinations

from semparse.data.training_set import TrainingSet
from semparse.hybrid.grammar.arguments import ArgumentList, Arguments, is_named
from semparse.hybrid.grammar.lexicon import Lexicon
from semparse.hybrid.grammar.symbols import MAX_FIXED_ARITY
from semparse.meaning.notation import LIST, is_keyword
from semparse.meaning.tree import Tree

_SENTENCE_ORDER_SHARE = 0.95


def induce_arguments(data: TrainingSet, lexicon: Lexicon) -> Arguments:
    uses: dict[str, list[Tree]] = defaultdict(list)
    for pair in data.pairs:
        for node in pair.meaning.nodes():
            if node.children:
                uses[node.label].append(node)

    arguments = Arguments()
    for label, nodes in uses.items():
        widest = max(len(node.children) for node in nodes)
        if any(is_keyword(child.label) for node in nodes for child in node.children):
            arguments[label] = ArgumentList(any_order=True, marked=True)
        elif label in data.language.unordered:
            arguments[label] = ArgumentList(any_order=True)
        elif label == LIST or (widest > 1 and data.language.notation == "brackets") or _varies(nodes):
            arguments[label] = ArgumentList()
        elif widest > MAX_FIXED_ARITY:
            arguments[label] = ArgumentList(any_order=True, marked=True)

    _learn_order(data, lexicon, arguments)
    return arguments


def _varies(nodes: list[Tree]) -> bool:
    """Tell a list from optional arguments: it has several lengths, and the same things at several places."""
    if len({len(node.children) for node in nodes}) < 2:
        return False
    places: dict[str, set[int]] = defaultdict(set)
    for node in nodes:
        for index, child in enumerate(node.children):
            places[child.label].add(index)
    children = [child.label for node in nodes for child in node.children]
    return sum(len(places[label]) > 1 for label in children) > len(children) / 2


def _learn_order(data: TrainingSet, lexicon: Lexicon, arguments: Arguments) -> None:
    before: Counter[tuple[str, str, str]] = Counter()
    as_spoken: dict[str, list[bool]] = defaultdict(list)
    always: dict[str, list[str]] = {}
    for sentence, meaning in data.pairs:
        mentions = lexicon.mentions(sentence)
        for label, children in arguments.mark(meaning).nodes():
            if label not in arguments or not children:
                continue
            labels = [child.label for child in children]
            always[label] = [name for name in always.get(label, filter(is_named, labels)) if name in labels]
            before.update((label, first, second) for first, second in combinations(labels, 2))
            starts = [found for child in children if (found := lexicon.starts(sentence, mentions, child))]
            as_spoken[label] += [min(first) <= max(second) for first, second in combinations(starts, 2)]

    for (label, first, second), count in before.items():
        if count > before[label, second, first]:
            arguments[label].precedes.setdefault(first, []).append(second)
    for label, listing in arguments.items():
        listing.required = always[label]
        listing.any_order |= sum(as_spoken[label]) < _SENTENCE_ORDER_SHARE * len(as_spoken[label])
