"""Cut the training meanings into rules, and give the rules types."""

from collections import defaultdict
from collections.abc import Sequence

from semparse.data.spelling import occurrences
from semparse.data.tokens import Tokenizer
from semparse.data.training_set import Pair, TrainingSet
from semparse.hybrid.grammar.arguments import Arguments, is_named
from semparse.hybrid.grammar.lexicon import Lexicon
from semparse.hybrid.grammar.rules import Rule, match
from semparse.hybrid.induction.evidence import Evidence, free_words
from semparse.hybrid.induction.slots import ROOT, Partition, Place, children_of, places_in
from semparse.hybrid.induction.values import Values
from semparse.meaning.tree import HOLE, Tree

_FEW_CHILDREN = 4
_CROSSING_SHARE = 0.25
"""A function with few children forms a rule with each, if its word parts theirs in this share of uses."""


def typed_rules(data: TrainingSet, lexicon: Lexicon) -> tuple[list[Rule], list[str]]:
    """Take the corpus's productions. Names are anchored, or ordinary rules where a sentence lacks them."""
    rules = dict.fromkeys(Rule(*production) for production in data.productions)
    name_types = {slot for rule in rules for slot in rule.slots} - {rule.type for rule in rules}
    with_names = [rule for rule in rules if not name_types.isdisjoint(rule.slots)]
    tops = dict.fromkeys(pair.meaning.label for pair in data.pairs)
    roots = list(dict.fromkeys(rule.type for rule in rules if rule.template.label in tops))
    rules.update({Rule(kind, HOLE, anchor=kind): None for kind in sorted(name_types)})
    for sentence, meaning in data.pairs:
        mentioned = {(mention.group, mention.constant) for mention in lexicon.mentions(sentence)}
        for node in meaning.nodes():
            for rule in with_names:
                found = match(rule, node) or []
                if not any(part.label == "_" for part in found):
                    for slot, part in zip(rule.slots, found, strict=False):
                        if slot in name_types and (slot, part) not in mentioned:
                            rules[Rule(slot, part)] = None
    return list(rules), roots


def induce_rules(pairs: Sequence[Pair], arguments: Arguments, values: Values) -> tuple[list[Rule], list[str]]:
    """Slots that hold the same function get one type, so any function can go wherever its kind has gone."""
    cutter = _Cutter(pairs, arguments, values)
    for pair in pairs:
        cutter.cut_example(pair)
    types = Partition()
    types.find(ROOT)
    for rule in cutter.rules:
        if rule.anchor:
            if rule.anchor not in values.lexicon.copies | values.lexicon.numbers:
                types.join(rule.type, f" <{rule.anchor}>")
        elif not is_named(rule.template.label):  # a keyword belongs to its own function
            types.join(rule.type, f" {rule.template.label}")
    rules = (
        rule._replace(type=types.find(rule.type), slots=tuple(map(types.find, rule.slots)))
        for rule in cutter.rules
    )
    return list(dict.fromkeys(rules)), [ROOT, *values.groups.get(ROOT, ())]


class _Cutter:
    """Collects rules whose types are still the slots that they were seen in."""

    def __init__(self, pairs: Sequence[Pair], arguments: Arguments, values: Values) -> None:
        self.arguments, self.values, self.evidence = arguments, values, Evidence(pairs, values.lexicon)
        self.rules = {
            Rule(slot, HOLE, anchor=group): None for slot, groups in values.groups.items() for group in groups
        }
        crossings: dict[str, list[bool]] = defaultdict(list)
        below: dict[str, set[str]] = defaultdict(set)
        for pair in pairs:
            self._read(pair)
            for place in places_in(pair.meaning, arguments):
                if argument := self._grandchild(place):
                    below[place.tree.label].add(place.tree.children[0].label)
                    crossings[place.tree.label].append(self._crosses(place.tree, argument.tree))
        self.fused = {
            label
            for label, found in crossings.items()
            if sum(found) >= max(2, _CROSSING_SHARE * len(found)) and len(below[label]) <= _FEW_CHILDREN
        }

    def cut_example(self, pair: Pair) -> None:
        self._read(pair)
        self._cut(Place(ROOT, pair.meaning))

    def _read(self, pair: Pair) -> None:
        lexicon = self.values.lexicon
        self.sentence, self.words = pair.sentence, free_words(pair, lexicon)
        self.crowded = sum(not node.children for node in pair.meaning.nodes()) > len(pair.sentence.tokens)
        self.mentions = lexicon.mentions(pair.sentence)
        self.mentioned = {(m.group, lexicon.language.canonical(m.constant)) for m in self.mentions}

    def _cut(self, place: Place) -> None:
        if self._anchored(place):
            return
        label, children = place.tree.label, children_of(place, self.arguments)
        if not children or (
            len(children) == 1 and label not in self.arguments and self._constant(children[0])
        ):
            self.rules[Rule(place.slot, place.tree)] = None
            return
        spoken = [child for child in children if not self._silent(child)]
        if not spoken:
            rule = Rule(place.slot, place.tree)
        elif label in self.arguments:
            silent = [child.tree for child in children if child not in spoken]
            rule = Rule(place.slot, Tree(label, (*silent, HOLE)), (children[0].slot,), variadic=True)
        elif label in self.fused and (argument := self._grandchild(place)):
            spoken = [argument]
            rule = Rule(place.slot, Tree(label, (Tree(children[0].tree.label, (HOLE,)),)), (argument.slot,))
        else:
            template = Tree(label, tuple(HOLE if child in spoken else child.tree for child in children))
            rule = Rule(place.slot, template, tuple(child.slot for child in spoken))
        self.rules[rule] = None
        for child in spoken:
            self._cut(child)

    def _anchored(self, place: Place) -> bool:
        lexicon, tree = self.values.lexicon, place.tree
        for group in self.values.groups.get(place.slot, ()):
            value = lexicon.language.canonical(tree)
            if (group, value) in self.mentioned:
                return True
            if group in lexicon.copies and not tree.children:
                copied = (
                    lexicon.copy(self.sentence, group, *span)
                    for span in occurrences(self.sentence, tree.label)
                )
                if value in map(lexicon.language.canonical, copied):
                    return True
        return False

    def _constant(self, place: Place) -> bool:
        return not place.tree.children and not self._anchored(place)

    def _silent(self, place: Place) -> bool:
        """Tell whether a part is a constant, perhaps under a keyword, that no word here expresses."""
        while is_named(place.tree.label) and place.tree.children:
            (place,) = children_of(place, self.arguments)
        if not self._constant(place):
            return False
        label = place.tree.label
        return self.crowded or not Tokenizer().phrase(label) or not self.evidence.expresses(self.words, label)

    def _grandchild(self, place: Place) -> Place | None:
        """Return `x` for `f(g(x))`, if the two functions could form one rule."""
        for _ in range(2):
            label, children = place.tree
            if len(children) != 1 or label in self.arguments or is_named(label):
                return None
            (place,) = children_of(place, self.arguments)
        return None if self._constant(place) else place

    def _crosses(self, tree: Tree, argument: Tree) -> bool:
        """In "the state with the largest area", `largest` parts `area` from its argument: no tree fits."""
        outer, inner = (self.evidence.position(self.words, node.label) for node in (tree, tree.children[0]))
        if outer is None or inner is None:
            return False
        below = [self.evidence.position(self.words, node.label) for node in argument.nodes()]
        below += self.values.lexicon.starts(self.sentence, self.mentions, argument)
        return any(at is not None and min(inner, at) < outer < max(inner, at) for at in below)
