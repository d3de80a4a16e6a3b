"""From training examples to rules and a lexicon, with or without the corpus's own types."""

from collections import Counter
from typing import NamedTuple

from semparse.data.training_set import TrainingSet
from semparse.hybrid.grammar.arguments import Arguments
from semparse.hybrid.grammar.lexicon import Lexicon
from semparse.hybrid.grammar.names import Names
from semparse.hybrid.grammar.rules import Rule
from semparse.hybrid.induction.closure import unseen_rules
from semparse.hybrid.induction.evidence import free_words
from semparse.hybrid.induction.fragments import induce_rules, typed_rules
from semparse.hybrid.induction.values import induce_values
from semparse.hybrid.induction.variadic import induce_arguments


class Induced(NamedTuple):
    rules: list[Rule]
    roots: list[str]
    arguments: Arguments
    lexicon: Lexicon


def induce(data: TrainingSet, unseen: bool = False) -> Induced:
    listed = Lexicon(data.language, Names(data.language))
    for phrase, constant, kind in data.names:
        listed.names.add(phrase, constant, (kind,))
    if data.productions:
        induced = Induced(*typed_rules(data, listed), Arguments(), listed)
        induced.rules.extend(unseen_rules(induced.rules) if unseen else ())
    else:
        arguments = induce_arguments(data, listed)
        pairs = [pair._replace(meaning=arguments.mark(pair.meaning)) for pair in data.pairs]
        values = induce_values(pairs, data.names, arguments, listed)
        induced = Induced(*induce_rules(pairs, arguments, values), arguments, values.lexicon)
    induced.lexicon.doubtful = _doubtful(data, induced.lexicon)
    counts = Counter(word for pair in data.pairs for word in free_words(pair, induced.lexicon).values())
    induced.lexicon.vocabulary = set(counts)
    induced.lexicon.rare = {word for word, count in counts.items() if count == 1}
    return induced


def _doubtful(data: TrainingSet, lexicon: Lexicon) -> set[tuple[str, ...]]:
    """Find the names that training sentences mostly use without meaning them."""
    balance: Counter[tuple[str, ...]] = Counter()
    for sentence, meaning in data.pairs:
        meant = set(lexicon.language.canonical(meaning).nodes())
        mentions = [mention for mention in lexicon.mentions(sentence) if mention.group not in lexicon.numbers]
        used = {mention[:2] for mention in mentions if lexicon.language.canonical(mention.constant) in meant}
        for start, end in {mention[:2] for mention in mentions}:
            if (start, end) in used:
                balance[sentence.tokens[start:end]] += 1
            elif not any(first <= start and end <= last for first, last in used):
                balance[sentence.tokens[start:end]] -= 1
    return {phrase for phrase, lead in balance.items() if lead < 0}
