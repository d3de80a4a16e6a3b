"""What the grammar starts with, besides the names that it is given."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from semparse.ccg.grammar.symbols import guess_words
from semparse.ccg.grammar.syntax import BACKWARD, ENTITY, FORWARD, PROPERTY, atom, slash
from semparse.ccg.grammar.terms import Category, Term, abstract, variable
from semparse.ccg.induction.inducer import Inducer
from semparse.data.training_set import Name, TrainingSet
from semparse.meaning.lambdas import binding


def spelled_names(data: TrainingSet) -> list[Name]:
    """Return the constants that a training sentence spells out, unless a given name there covers them.

    A constant that is spelled in few of the sentences that have it, such as `all`, is not a name.
    """
    given = defaultdict(list)
    for name in data.names:
        for node in name.constant.nodes():
            given[node.label].append(name.tokens)
    seen: Counter[str] = Counter()
    covered: Counter[str] = Counter()
    names = {}
    for sentence, meaning in data.pairs:
        nodes, text = list(meaning.nodes()), f" {' '.join(sentence.tokens)} "
        binders = [found for node in nodes if data.language.lambdas and (found := binding(node, ()))]
        unspoken = {
            label for name, declared, _ in binders for label in (name, declared, f"{name}:{declared}")
        }
        for leaf in (node for node in nodes if not node.children and node.label not in unspoken):
            seen[leaf.label] += 1
            if any(f" {' '.join(tokens)} " in text for tokens in given.get(leaf.label, ())):
                covered[leaf.label] += 1
            elif (
                tokens := data.tokenizer.phrase(guess_words(leaf.label))
            ) and f" {' '.join(tokens)} " in text:
                covered[leaf.label] += 1
                names[leaf.label] = Name(tokens, leaf)
    return [name for label, name in names.items() if 2 * covered[label] >= seen[label]]


def leaf_types(names: Iterable[Name]) -> dict[str, str]:
    """Return the type, which may be empty, of each leaf of the names' constants."""
    types: dict[str, str] = {}
    for name in names:
        for node in name.constant.nodes():
            if not node.children:
                types[node.label] = types.get(node.label) or (name.type if node is name.constant else "")
    return types


def add_coordination(inducer: Inducer) -> None:
    """Let the word most tied to each spoken connective join two properties, or two entities.

    Joined entities distribute over the relation before them: `to boston or denver`.
    """
    symbols, relation = inducer.lexicon.symbols, atom(2, True)
    for number, words in inducer.associations.strengths.items():
        if symbols.symbols[head := int(number)].role != "connective":
            continue
        word = max(words, key=words.__getitem__)
        properties = Term(head, (variable(1, variable(2)), variable(0, variable(2))))
        entities = Term(head, (variable(2, variable(1), variable(3)), variable(2, variable(0), variable(3))))
        for result, conjunct, term in (
            (PROPERTY, PROPERTY, abstract(3, properties)),
            (slash(PROPERTY, BACKWARD, relation), ENTITY, abstract(4, entities)),
        ):
            category = Category(slash(slash(result, BACKWARD, conjunct), FORWARD, conjunct), term)
            inducer.lexicon.offer([inducer.entry_for((word,), category, math.log(words[word]))])
