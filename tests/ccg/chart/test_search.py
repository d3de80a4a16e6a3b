import math
from collections import defaultdict
from functools import cache

import pytest
import torch

from semparse.ccg.features import kinds
from semparse.ccg.grammar.rules import NO_RULE, combinators, combine
from semparse.ccg.grammar.syntax import DIGIT, as_atom
from semparse.ccg.lexicon.entries import Entry
from semparse.ccg.lexicon.factoring import filled
from tests.ccg.toy import PAIRS, evaluate, normal_form, trained

UNTYPED = [(sentence, meaning.replace(":ci", "")) for sentence, meaning in PAIRS]


def repeats_a_conjunct(term, symbols):
    is_repeated = (
        term.head > 0 and symbols.is_commutative[term.head] and len(set(term.children)) < len(term.children)
    )
    return is_repeated or any(repeats_a_conjunct(child, symbols) for child in term.children)


def enumerate_meanings(model, tokens, weight):
    """List the score of every derivation of each meaning, with no packing and no beam."""
    lexicon, symbols, grammar = model.lexicon, model.codec.symbols, model.searcher.grammar()
    rules = list(map(evaluate, combinators(model.searcher.limits.conjunction, grammar.conjoined)))

    def skipped(start, stop):
        return (stop - start) * weight(kinds.SKIP, 0, 0)

    @cache
    def derivations(start, stop):
        found = []
        for first, last, lexeme in lexicon.matches(tokens):
            for template in range(1, len(lexicon.templates)):
                if first >= start and last == stop and lexicon.offers(Entry(lexeme, template)):
                    syntax, term = filled(
                        lexicon.templates[template], lexicon.lexemes[lexeme].constants, symbols
                    )
                    found.append(
                        (
                            syntax,
                            normal_form(evaluate(term), symbols),
                            skipped(start, first) + weight(kinds.ENTRY, lexeme, template),
                        )
                    )
        for middle in range(start + 1, stop):
            for left, left_term, left_score in derivations(start, middle):
                for right, right_term, right_score in derivations(middle, stop):
                    rule, syntax = combine(
                        left, as_atom(left), right, as_atom(right), grammar.enabled, grammar.conjoined
                    )
                    if rule != NO_RULE:
                        term = normal_form(rules[rule](evaluate(left_term))(evaluate(right_term)), symbols)
                        found.append((syntax, term, left_score + right_score + weight(kinds.RULE, rule, 0)))
        return [each for each in found if not repeats_a_conjunct(each[1], symbols)]

    scores = defaultdict(list)
    for stop in range(1, len(tokens) + 1):
        for syntax, term, score in derivations(0, stop):
            if syntax < DIGIT and grammar.roots >> syntax & 1:
                scores[term].append(score + skipped(stop, len(tokens)))
    return {model.codec.meaning(term): each for term, each in scores.items()}


def log_sum(scores):
    return math.log(sum(map(math.exp, scores)))


@pytest.mark.parametrize("name", ["ubl", "fubl"])
def test_an_open_beam_equals_enumeration(name):
    parser = trained(UNTYPED, name, type_raising=True)
    model = parser.model
    model.settings.beam, model.settings.margin = 3000, math.inf
    weights, keys = model.head.weight[:, 0], [0, *model.features.rows.keys]
    is_local = torch.tensor([kinds.kind_of(key) in (kinds.ENTRY, kinds.RULE, kinds.SKIP) for key in keys])
    weights.copy_(torch.randn(len(keys), generator=torch.Generator().manual_seed(0)) * is_local)
    table = dict(zip(keys, weights.tolist(), strict=True))

    sentence = parser.tokenizer.sentence("cheapest trains to oslo")
    expected = enumerate_meanings(model, sentence.tokens, lambda *parts: table.get(kinds.key(*parts, 0), 0.0))
    assert len(expected) > 5
    assert max(map(len, expected.values())) > 1

    forest = model.forest([sentence])
    everything = [score for scores in expected.values() for score in scores]
    assert forest.log_partition().item() == pytest.approx(log_sum(everything), abs=1e-4)
    assert [found.score for found in forest.best(10_000)[0]] == pytest.approx(
        sorted(map(max, expected.values()), reverse=True), abs=1e-4
    )
    for meaning, scores in list(expected.items())[:20]:
        assert forest.constrained([meaning]).log_partition().item() == pytest.approx(
            log_sum(scores), abs=1e-4
        )

    # With a narrow free beam, the constrained search must still find a meaning's best derivation.
    meaning = min(expected, key=lambda each: max(expected[each]))
    model.settings.margin = 1e-6
    (found,) = model.forest([sentence]).constrained([meaning]).best(1)[0]
    assert found.score == pytest.approx(max(expected[meaning]), abs=1e-4)


def test_gradients_of_lambda_forms_match_finite_differences():
    parser = trained()
    model, sentence = parser.model, parser.tokenizer.sentence("fares of flights from cork")
    model.settings.beam, model.settings.margin = 500, math.inf
    forest = model.forest([sentence])
    gradient = torch.autograd.grad(forest.log_partition().sum(), model.head.bag.weight)[0].to_dense()[:, 0]
    for row in gradient.nonzero()[::15, 0]:
        totals = []
        for change in (0.05, -0.1, 0.05):
            model.head.weight[row] += change
            totals.append(forest.log_partition().item())
        assert (totals[0] - totals[1]) / 0.1 == pytest.approx(gradient[row].item(), abs=0.01)
