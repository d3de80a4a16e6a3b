"""Which words express which parts of a meaning, judged by how often they occur together."""

from collections.abc import Sequence

from semparse.align.association import Association
from semparse.data.training_set import Pair
from semparse.hybrid.grammar.lexicon import Lexicon

_EXPRESSED = 0.7
"""A word expresses a constant if this share of its sentences have the constant."""
_LEAST_CORRELATION = 0.3


def free_words(pair: Pair, lexicon: Lexicon) -> dict[int, str]:
    """Return by position the words that are not the name of a value in the meaning."""
    canonical = lexicon.language.canonical
    meant = set(canonical(pair.meaning).nodes())
    used = [mention for mention in lexicon.mentions(pair.sentence) if canonical(mention.constant) in meant]
    named = {at for mention in used for at in range(mention.start, mention.end)}
    return {at: token for at, token in enumerate(pair.sentence.tokens) if at not in named}


class Evidence(Association):
    def __init__(self, pairs: Sequence[Pair], lexicon: Lexicon) -> None:
        super().__init__(
            (free_words(pair, lexicon).values(), [node.label for node in pair.meaning.nodes()])
            for pair in pairs
        )

    def expresses(self, words: dict[int, str], label: str) -> bool:
        least = max(_EXPRESSED, (1 + self.labels[label] / self.examples) / 2 + 1e-9)
        enough = min(2, self.labels[label])
        return any(
            self.together[word, label] >= max(enough, least * self.words[word]) for word in words.values()
        )

    def position(self, words: dict[int, str], label: str) -> int | None:
        """Find the one word that goes best with a label, if one goes well."""
        strengths = {at: self.correlation(word, label) for at, word in words.items()}
        best = max([_LEAST_CORRELATION, *strengths.values()])
        found = [at for at in strengths if strengths[at] == best]
        return found[0] if len(found) == 1 else None
