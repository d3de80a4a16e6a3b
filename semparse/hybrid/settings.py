"""Settings of the hybrid-tree model."""

from dataclasses import dataclass, field
from typing import Any

from semparse.align.model1 import AlignmentSettings
from semparse.hybrid.features.templates import choose
from semparse.scoring.settings import EncoderSettings

_FEATURES = """
word*3 previous+word word+next previous next prefix suffix kind known name_word number+next*2
in_span*0.5 in_sentence*0.5 name_in_sentence*0.5 first before_first last after_last
name name_match pattern root child child_predicate
"""


@dataclass
class SelectionSettings:
    """EXT: parse with only the productions that are most relevant to the sentence."""

    enabled: bool | None = None
    """By default, on for over 10,000 parent-child pairs: in training too, triple `spare`, `vote` 5."""
    in_training: bool = False
    per_token: float = 0.5
    """How many productions to keep for each token. The paper keeps 1, and no spare."""
    spare: int = 10
    """How many to keep besides."""
    vote: float = 0.0
    """Outside training, how much a production's relevance adds to its score."""


@dataclass
class HybridSettings:
    name: str = "hybrid"
    features: list[str] = field(default_factory=_FEATURES.split)
    """Templates. `word:production+type*3` pairs one with those parts only, and triples its updates."""
    parts: list[str] = field(default_factory=lambda: ["production", "predicate", "piece", "type"])
    """The parts of a production that a template pairs with by default."""
    damping: float = 0.5
    """A feature's updates shrink with this power of its frequency."""
    dropout: float = 0.2
    """The share of a training sentence's features that is left out, so that none is relied on."""
    hide_names: bool = True
    """Show names to the templates as a placeholder."""
    unseen_rules: bool = False
    """Add productions that a typed corpus never shows, but whose function and types it does."""
    wordless_rounds: int = 2
    """The most nodes without words that may stand directly on top of each other. Raised if the data needs."""
    alignment_weight: float = 3.0
    """Scales the starting weights, which come from IBM Model 1 and co-occurrence."""
    alignment: AlignmentSettings = field(default_factory=AlignmentSettings)
    selection: SelectionSettings = field(default_factory=SelectionSettings)
    encoder: EncoderSettings = field(default_factory=EncoderSettings)

    def check(self) -> None:
        choose(self.features, self.parts)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "HybridSettings":
        nested = {"alignment": AlignmentSettings, "selection": SelectionSettings, "encoder": EncoderSettings}
        return cls(**fields | {name: kind(**fields[name]) for name, kind in nested.items()})
