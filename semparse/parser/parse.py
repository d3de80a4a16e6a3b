"""The result of parsing one sentence."""

from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape

from semparse.data.tokens import Sentence
from semparse.meaning.tree import Tree
from semparse.parser.explaining.drawing import STYLE, Drawing
from semparse.scoring.forest import Derivation, Step


@dataclass(frozen=True, eq=False)
class Parse:
    meaning: str
    """In the notation of the training data."""
    sentence: Sentence = field(repr=False)
    source: Derivation = field(repr=False)
    _confidence: Callable[[], float] = field(repr=False)

    @property
    def confidence(self) -> float:
        """The probability that the meaning is right. It costs two more passes, made on first use."""
        return self._confidence()

    @property
    def tree(self) -> Tree:
        return self.source.meaning

    @property
    def score(self) -> float:
        return self.source.score

    @property
    def derivation(self) -> Step:
        return self.source.steps()

    @property
    def drawing(self) -> Drawing:
        return Drawing.of(self.derivation, self.sentence)

    def __str__(self) -> str:
        return self.meaning

    def _repr_html_(self) -> str:
        caption = f"<p><code>{escape(self.meaning)}</code> · confidence {self.confidence:.2f}</p>"
        return f"<style>{STYLE}</style>{caption}{self.drawing.html()}"
