"""What the grammar starts with, besides the names that it is given."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from semparse.ccg.induction import Inducer
from semparse.ccg.reduction import Workspace
from semparse.ccg.search import Limits
from semparse.ccg.semantics import FEATURES_PER_NODE, locate, structure_features
from semparse.ccg.settings import CcgSettings
from semparse.ccg.symbols import Symbols, spelling
from semparse.ccg.syntax import BACKWARD, ENTITY, FORWARD, PROPERTY, atom, slash
from semparse.ccg.terms import Category, Term, abstract, flatten, variable
from semparse.data.training_set import Name, TrainingSet
from semparse.meaning.lambdas import binding

_LEAST_TERM_SIZE = 64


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
            elif (tokens := data.tokenizer.phrase(spelling(leaf.label))) and f" {' '.join(tokens)} " in text:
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


def limits_of(golds: Sequence[Category], symbols: Symbols, settings: CcgSettings) -> Limits:
    heads = [list(gold.term.heads()) for gold in golds]
    glue = Counter(
        head
        for each in heads
        for head in each
        if head > 0 and symbols.is_glue[head] and symbols.is_associative[head]
    )
    conjunction = conjoined = 0
    if glue and settings.type_shifting:
        conjunction = glue.most_common(1)[0][0]
        conjoined = PROPERTY if symbols.is_truth[conjunction] else ENTITY
    roots = sum(1 << syntax for syntax in {gold.syntax for gold in golds})
    term_size = max(_LEAST_TERM_SIZE, 2 * max(map(len, heads)))
    return Limits(roots, term_size, conjunction, conjoined, _attested(golds, symbols, term_size))


def _attested(golds: Sequence[Category], symbols: Symbols, term_size: int) -> list[int]:
    """A feature seen once does not count, so that training can learn how often a new one is right."""
    work, features = Workspace.allocate(term_size), np.empty(term_size * FEATURES_PER_NODE, np.int64)
    counts: Counter[int] = Counter()
    for gold in golds:
        if locate(nodes := flatten(gold.term), 0, symbols.table.rows, work):
            counts.update(
                np.unique(
                    features[: structure_features(nodes, 0, symbols.table.rows, work, features, 0)]
                ).tolist()
            )
    return [feature for feature, count in counts.items() if count > 1]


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
