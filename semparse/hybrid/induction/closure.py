"""Rules that training never showed, but whose function and types it did."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from semparse.hybrid.grammar.rules import Rule
from semparse.meaning.tree import Tree


def unseen_rules(rules: Sequence[Rule]) -> list[Rule]:
    """A function also takes the types that another takes, if the two share two signatures."""
    signatures: dict[Tree, dict[tuple[str, ...], None]] = defaultdict(dict)
    built = {rule.type for rule in rules if not rule.anchor and rule.slots}
    for rule in rules:
        if rule.slots and built.issuperset(rule.slots):
            same = set(rule.slots) == {rule.type}
            signatures[rule.template][(rule.type,) if same else (rule.type, *rule.slots)] = None
    arity = {rule.template: len(rule.slots) for rule in rules}
    found = []
    for (template, own), theirs in product(signatures.items(), signatures.values()):
        if len(own.keys() & theirs.keys()) >= 2:
            for result, *slots in theirs:
                if not slots or len(slots) == arity[template]:
                    found.append(Rule(result, template, tuple(slots) or (result,) * arity[template]))
    return [rule for rule in dict.fromkeys(found) if rule not in rules]
