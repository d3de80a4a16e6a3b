"""Whether a sentence is about the training examples' topic at all, judged by its new words."""

import math
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from semparse.data.training_set import TrainingSet

_OFF_TOPIC_ODDS = 0.02
_OFF_TOPIC_NOVELTY = 0.5
"""Text about something else is taken to have this share of words that training never showed."""


@dataclass
class Topic:
    """A model spreads all of its belief over its own meanings, so it cannot tell that none applies."""

    words: set[str] = field(default_factory=set)
    novelty: float = _OFF_TOPIC_NOVELTY
    """The share of new words to expect in a sentence that is on topic (Good 1953), apart from its values."""
    new_values: float = _OFF_TOPIC_NOVELTY
    """The share of such sentences that have a value with a new word."""

    @classmethod
    def fit(cls, data: TrainingSet) -> "Topic":
        counts = Counter(token for pair in data.pairs for token in pair.sentence.tokens)
        new_words = new_values = 1
        for sentence, meaning in data.pairs:
            if once := [token for token in sentence.tokens if counts[token] == 1]:
                values = set(data.tokenizer.phrase(data.language.write(meaning)))
                new_words += sum(token not in values for token in once)
                new_values += not values.isdisjoint(once)
        shares = (new_words / (counts.total() + 1), new_values / (len(data.pairs) + 1))
        listed = {token for name in data.names for token in name.tokens}
        return cls(listed | set(counts), *(min(_OFF_TOPIC_NOVELTY, share) for share in shares))

    def probability(self, tokens: Sequence[str], values: Container[str]) -> float:
        """Return the probability that a sentence is on topic, given the words that its meaning holds."""
        new = [token for token in tokens if token not in self.words]
        copied = sum(token in values for token in new)
        against = (
            math.log(_OFF_TOPIC_ODDS)
            + (len(new) - copied) * math.log(_OFF_TOPIC_NOVELTY / self.novelty)
            + bool(copied) * math.log(_OFF_TOPIC_NOVELTY / self.new_values)
            + (len(tokens) - len(new)) * math.log((1 - _OFF_TOPIC_NOVELTY) / (1 - self.novelty))
        )
        return 1 / (1 + math.exp(min(against, 100)))
