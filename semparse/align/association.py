"""How strongly each word goes with each symbol of a meaning, from the sentences that have both."""

import math
from collections import Counter
from collections.abc import Iterable


class Association:
    def __init__(self, pairs: Iterable[tuple[Iterable[str], Iterable[str]]]) -> None:
        self.examples = 0
        self.words: Counter[str] = Counter()
        self.labels: Counter[str] = Counter()
        self.together: Counter[tuple[str, str]] = Counter()
        for pair in pairs:
            words, labels = (list(dict.fromkeys(side)) for side in pair)
            self.examples += 1
            self.words.update(words)
            self.labels.update(labels)
            self.together.update([(word, label) for word in words for label in labels])

    def correlation(self, word: str, label: str) -> float:
        """Return the phi coefficient, from -1 to 1."""
        total, with_word, with_label = self.examples, self.words[word], self.labels[label]
        spread = with_word * with_label * (total - with_word) * (total - with_label)
        return (total * self.together[word, label] - with_word * with_label) / math.sqrt(spread or 1)
