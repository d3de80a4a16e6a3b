"""Starting weights. From zero every hybrid tree ties, and the hidden alignment settles badly."""

from collections.abc import Sequence

from semparse.align.association import Association
from semparse.align.model1 import translation_table
from semparse.hybrid.features.scorer import Features
from semparse.hybrid.features.templates import PLAIN_MATCH, tokens_of
from semparse.hybrid.grammar.lexicon import NAME, NUMERAL, Lexicon, Reading
from semparse.meaning.tree import Tree


def start_weights(
    features: Features, lexicon: Lexicon, readings: Sequence[Reading], meanings: Sequence[Tree]
) -> None:
    """Start each (word, predicate) weight from IBM Model 1, and from how well the two go together."""
    head, settings = features.head, features.settings
    if not settings.alignment_weight:
        return
    columns = {
        name.removeprefix("predicate "): at
        for at, name in enumerate(head.columns)
        if name.startswith("predicate ")
    }
    weights = head.weight.numpy()

    def favour(feature: str, predicate: str, strength: float) -> None:
        if feature in head.rows and predicate in columns:
            weights[head.rows[feature], columns[predicate]] += settings.alignment_weight * strength

    pairs = [
        (
            [token.word for token in tokens_of([reading], settings.hide_names)],
            [node.label for node in meaning.nodes() if node.label in columns],
        )
        for reading, meaning in zip(readings, meanings, strict=True)
    ]
    association = Association(pairs)
    for (word, label), probability in translation_table(pairs, settings.alignment).items():
        favour(f"word={word}", label, probability + max(0.0, association.correlation(word, label)) ** 2)

    # A name or number stands for its constant for certain, which puts that ahead of skipping or copying it.
    for group in dict.fromkeys(group for group, _ in features.grammar.anchored):
        if group not in lexicon.copies:
            favour(f"word={NUMERAL if group in lexicon.numbers else NAME}", f"<{group}>", 1.0)
            favour(f"name_match={PLAIN_MATCH}", f"<{group}>", 1.0)
