"""Cut the training meanings into rules, and give the rules types."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from semparse.data.tokens import Sentence
from semparse.data.training_set import Pair, TrainingSet
from semparse.hybrid.arguments import Arguments, is_named
from semparse.hybrid.induction.slots import ROOT, Partition, Place, children_of, places_in
from semparse.hybrid.induction.values import Values
from semparse.hybrid.lexicon import Lexicon
from semparse.hybrid.rules import Rule, match
from semparse.hybrid.spelling import occurrences
from semparse.meaning.tree import HOLE, Tree

_EXPRESSED = 0.7
"""A word expresses a constant if this share of its sentences have the constant."""
_FEW_CHILDREN = 3
"""A function that only ever takes this few functions forms one rule with each."""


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
    for sentence, meaning in pairs:
        cutter.cut_example(sentence, meaning)
    types = Partition()
    types.find(ROOT)
    for rule in cutter.rules:
        if not rule.anchor and not is_named(rule.template.label):  # a keyword belongs to its own function
            types.join(rule.type, f" {rule.template.label}")
    rules = (
        rule._replace(type=types.find(rule.type), slots=tuple(map(types.find, rule.slots)))
        for rule in cutter.rules
    )
    return list(dict.fromkeys(rules)), [ROOT]


class _Cutter:
    """Collects rules whose types are still the slots that they were seen in."""

    def __init__(self, pairs: Sequence[Pair], arguments: Arguments, values: Values) -> None:
        self.arguments, self.values = arguments, values
        self.rules = {
            Rule(slot, HOLE, anchor=group): None for slot, groups in values.groups.items() for group in groups
        }
        self.sentences = Counter(word for pair in pairs for word in self._plain_words(pair.sentence))
        self.together: Counter[tuple[str, str]] = Counter()
        self.fillers: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence, meaning in pairs:
            constants = {node.label for node in meaning.nodes() if not node.children}
            self.together.update((word, label) for word in self._plain_words(sentence) for label in constants)
            for slot, tree in places_in(meaning, arguments):
                self.fillers[slot][tree.label if len(tree.children) == 1 else ""] += 1
        self.examples = len(pairs)
        self.with_constant = Counter(
            label for pair in pairs for label in {n.label for n in pair.meaning.nodes()}
        )

    def cut_example(self, sentence: Sentence, meaning: Tree) -> None:
        lexicon = self.values.lexicon
        self.sentence, self.words = sentence, self._plain_words(sentence)
        self.mentioned = {
            (m.group, lexicon.language.canonical(m.constant)) for m in lexicon.mentions(sentence)
        }
        self._cut(Place(ROOT, meaning))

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
        elif self._fuses(children):
            spoken = children_of(children[0], self.arguments)
            rule = Rule(place.slot, Tree(label, (Tree(children[0].tree.label, (HOLE,)),)), (spoken[0].slot,))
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
        by_chance = self.with_constant[label] / self.examples
        least = max(_EXPRESSED, (1 + by_chance) / 2 + 1e-9)
        enough = min(2, self.with_constant[label])
        return not any(
            self.together[word, label] >= max(enough, least * self.sentences[word]) for word in self.words
        )

    def _fuses(self, children: list[Place]) -> bool:
        """Such a pair's words interleave, as in "the state with the largest area": no tree parts them."""
        child = children[0]
        fillers = self.fillers[child.slot]
        return (
            len(children) == 1
            and len(fillers) <= _FEW_CHILDREN
            and fillers.total() >= 2 * len(fillers)
            and "" not in fillers
            and child.tree.label not in self.arguments
            and not is_named(child.tree.label)
            and not self._anchored(child)
            and not self._constant(children_of(child, self.arguments)[0])
        )

    def _plain_words(self, sentence: Sentence) -> list[str]:
        named = {
            at
            for mention in self.values.lexicon.mentions(sentence)
            for at in range(mention.start, mention.end)
        }
        return list(dict.fromkeys(token for at, token in enumerate(sentence.tokens) if at not in named))
