"""The chart and its search against brute-force enumeration, on small random grammars."""

import random

import numpy as np
import pytest
import torch
from scipy.special import logsumexp

from semparse.data.spelling import Spelling
from semparse.data.tokens import Tokenizer
from semparse.hybrid.chart.candidates import subset
from semparse.hybrid.derivation import HybridTree
from semparse.hybrid.features.templates import TEMPLATES
from semparse.hybrid.forest import HybridForest
from semparse.hybrid.grammar.arguments import ArgumentList, Arguments
from semparse.hybrid.grammar.lexicon import Lexicon
from semparse.hybrid.grammar.names import Names
from semparse.hybrid.grammar.patterns import PATTERNS
from semparse.hybrid.grammar.rules import Rule
from semparse.hybrid.model import HybridModel
from semparse.hybrid.settings import HybridSettings
from semparse.meaning.language import Language
from semparse.meaning.tree import HOLE, Tree
from tests.hybrid.enumeration import hybrid_trees

LANGUAGE = Language(unordered=frozenset({"all"}))
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)]


def random_model(seed, weights, device):
    """Return a model with a few rules of every kind, and sentences short enough to enumerate."""
    rng = random.Random(seed)

    def rule(label, arity):
        return Rule(rng.choice("AB"), Tree(label, (HOLE,) * arity), tuple(rng.choices("AB", k=arity)))

    extras = [
        [rule("g", 2), rule("g", 2)],
        [rule("h", 3)],
        [Rule("A", Tree("all", (HOLE,)), ("B",), variadic=True)],
        [Rule("B", HOLE, anchor="text"), rule("g", 2)],
        [rule("f", 1), rule("k", 1)],
    ][seed % 5]
    rules = [
        Rule("A", Tree("a")),
        Rule("B", Tree("b")),
        Rule("B", HOLE, anchor="name"),
        rule("f", 1),
        *extras,
    ]
    names = Names(LANGUAGE)
    for phrase, constant in [("p", "x"), ("p", "y"), ("qr", "z")]:
        names.add(tuple(phrase), Tree(constant), ("name",))
    lexicon = Lexicon(LANGUAGE, names, copies={"text": Spelling("'")}, vocabulary=set("pqr"))
    features = [name for name in TEMPLATES if seed % 2 or name not in ("word+child", "child+word")]
    settings = HybridSettings(
        features=features, wordless_rounds=0 if seed % 5 in (0, 3) and seed % 3 else 1 + (seed % 5 == 4)
    )
    model = HybridModel(settings, rules, ["A"], Arguments(all=ArgumentList(any_order=True)), lexicon)

    longest = 5 if settings.wordless_rounds == 0 and seed % 5 == 0 else 3
    sentences = [Tokenizer().sentence(" ".join(rng.choices("pqr", k=length))) for length in (longest, 1, 3)]
    model.features.learn_rows(
        [(lexicon.read(sentence), model.grammar.symbols) for sentence in sentences], set()
    )
    values = np.random.default_rng(seed).normal(size=model.head.weight[1:].shape) / 3
    model.head.weight[1:] = torch.tensor(
        {"random": values, "tied": values.round(), "zero": 0 * values}[weights]
    )
    model.head.to(device)
    return model, sentences


def enumerate_scores(model, source, allowed=None):
    """Score each tree by its features alone, and group the scores by meaning."""
    weights, scores = model.head.weight.view(-1).cpu().numpy(), {}
    for nodes in hybrid_trees(
        model.grammar, source.reading, model.lexicon.copies, model.settings.wordless_rounds
    ):
        if allowed is None or all(allowed[node[0]] for node in nodes):
            tree = HybridTree(source, nodes, 0.0)
            scores.setdefault(LANGUAGE.canonical(tree.meaning), []).append(weights[tree.features()].sum())
    return scores


def assert_matches(forest, expected, k):
    for found, total, scores in zip(forest.best(k), forest.log_partition().tolist(), expected, strict=True):
        best = {meaning: max(values) for meaning, values in scores.items()}
        meanings = [LANGUAGE.canonical(tree.meaning) for tree in found]
        assert len(set(meanings)) == len(meanings)
        assert [tree.score for tree in found] == pytest.approx(
            sorted(best.values(), reverse=True)[:k], abs=1e-3
        )
        assert [tree.score for tree in found] == pytest.approx(
            [best[meaning] for meaning in meanings], abs=1e-3
        )
        everything = [value for values in scores.values() for value in values]
        assert total == pytest.approx(logsumexp(everything) if everything else -np.inf, abs=1e-3)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    ("seed", "weights"),
    [(seed, "random") for seed in range(15)]
    + [(seed, kind) for seed in range(5) for kind in ("tied", "zero")],
)
def test_free_pruned_and_gold_charts_equal_enumeration(seed, weights, device):
    model, sentences = random_model(seed, weights, device)
    forest = model.forest(sentences)
    expected = [enumerate_scores(model, source) for source in forest.sources]
    for k in (1, 7):
        assert_matches(forest, expected, k)

    rng = np.random.default_rng(seed)
    for _ in range(4):
        meanings = [list(scores)[rng.integers(len(scores))] for scores in expected]
        gold = [{meaning: scores[meaning]} for meaning, scores in zip(meanings, expected, strict=True)]
        assert_matches(forest.constrained(meanings), gold, 2)

    keep = rng.random((len(model.grammar.symbols), len(sentences))) < 0.75
    pruned = HybridForest(forest.sources, forest.scores, subset(forest.candidates, keep), training=False)
    assert_matches(
        pruned, [enumerate_scores(model, source, keep[:, source.sentence]) for source in forest.sources], 3
    )


@pytest.mark.parametrize("weights", ["random", "zero"])
def test_k_above_the_number_of_meanings_gives_them_all(weights):
    model, _ = random_model(3, weights, "cpu")
    forest = model.forest([Tokenizer().sentence("p q")])
    expected = enumerate_scores(model, forest.sources[0])
    assert 1 < len(expected) < 100
    assert_matches(forest, [expected], 100)


@pytest.mark.gpu
@pytest.mark.parametrize("seed", range(5))
def test_summing_children_in_parts_changes_nothing(monkeypatch, seed):
    monkeypatch.setattr("semparse.hybrid.chart.semiring._MOST_TERMS", 1)
    test_free_pruned_and_gold_charts_equal_enumeration(seed, "random", "cuda")


def test_ties_do_not_make_the_search_explode():
    model, _ = random_model(0, "zero", "cpu")
    (found,) = model.forest([Tokenizer().sentence("p q r " * 8)]).best(20)
    assert len({tree.meaning for tree in found}) == 20


def test_decodes_under_inference_mode_and_then_trains():
    model, sentences = random_model(3, "random", "cpu")
    with torch.inference_mode():
        scores = [found[0].score for found in model.forest(sentences).best(1)]
    forest = model.forest(sentences)
    assert [found[0].score for found in forest.best(1)] == scores
    (gradient,) = torch.autograd.grad(forest.log_partition().sum(), model.head.bag.weight)
    assert gradient.to_dense().isfinite().all()


def test_the_patterns_are_the_papers():
    assert len(set(PATTERNS)) == 21
    assert [sum(len(pattern.replace("w", "")) == arity for pattern in PATTERNS) for arity in range(3)] == [
        1,
        4,
        16,
    ]
