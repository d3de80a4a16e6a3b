"""Settings of the hybrid-tree model."""

from dataclasses import dataclass, field
from typing import Any

from semparse.align.model1 import AlignmentSettings

_FEATURES = """word previous+word word+next previous next prefix suffix kind in_sentence
first before_first last after_last name_match name pattern child child_predicate root"""


@dataclass
class SelectionSettings:
    """EXT: parse with only the productions that are most relevant to the sentence."""

    enabled: bool = False
    per_token: float = 3.0
    """How many productions to keep for each token. The paper keeps 1."""


@dataclass
class HybridSettings:
    name: str = "hybrid"
    features: list[str] = field(default_factory=_FEATURES.split)
    """Template names. `word:production+predicate` pairs a template with those parts only."""
    parts: dict[str, float] = field(
        default_factory=lambda: {"production": 1.0, "predicate": 1.0, "piece": 1.0, "type": 1.0}
    )
    """The parts of a production that a template pairs with by default, and their update rates."""
    hide_names: bool = True
    """Show names to the templates as a placeholder."""
    wordless_rounds: int = 2
    """The most nodes without words that may stand directly on top of each other."""
    forget_names: float = 0.25
    """The share of training sentences that must copy their names, as if they were new."""
    alignment_weight: float = 3.0
    """Each (word, predicate) weight starts at this times Model 1's t(predicate | word)."""
    alignment: AlignmentSettings = field(default_factory=AlignmentSettings)
    selection: SelectionSettings = field(default_factory=SelectionSettings)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "HybridSettings":
        nested = {"alignment": AlignmentSettings, "selection": SelectionSettings}
        return cls(**fields | {name: kind(**fields[name]) for name, kind in nested.items()})
