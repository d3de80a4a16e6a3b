"""Every hybrid tree of a sentence, listed straight from the paper's Table 1. The oracle for the chart."""

from functools import cache
from itertools import combinations, pairwise, product

from semparse.hybrid.grammar.patterns import PATTERNS


def hybrid_trees(grammar, reading, copies, rounds):
    """List each tree as its (symbol, start, end, pattern) nodes in pre-order."""

    @cache
    def trees(wanted, start, end, chain):
        found = []
        for index, symbol in enumerate(grammar.symbols):
            if symbol.type != wanted or not may_stand(symbol, start, end):
                continue
            for number, pattern in enumerate(PATTERNS):
                letters = pattern.replace("w", "")
                if len(letters) != len(symbol.slots) or (symbol.in_order and letters == "YX"):
                    continue
                if pattern == "X" and chain == 0:
                    continue
                below = chain - 1 if pattern == "X" else rounds
                for cuts in combinations(range(start + 1, end), len(pattern) - 1):
                    spans = dict(zip(pattern, pairwise([start, *cuts, end]), strict=True))
                    slots = zip(symbol.slots, "XY", strict=False)
                    for children in product(*(trees(slot, *spans[letter], below) for slot, letter in slots)):
                        found.append(sum(children, ((index, start, end, number),)))
        return found

    def may_stand(symbol, start, end):
        anchor = symbol.rule.anchor
        places = {(m.start, m.end, m.group, m.reading) for m in reading.mentions}
        return not anchor or anchor in copies or (start, end, anchor, symbol.reading) in places

    return [tree for root in grammar.roots for tree in trees(root, 0, len(reading.words), rounds)]
