"""Settings of the CCG models."""

from dataclasses import dataclass, field

from semparse.align.model1 import AlignmentSettings
from semparse.errors import SettingsError


@dataclass
class InductionSettings:
    """The initial weights of new lexical entries, which also decide what is induced."""

    association: float = 5.0
    """For each constant, times how strongly Model 1 ties it to one of the words (0 to 1)."""
    name_word: float = 1.0
    """For each word of a name."""
    extra_word_cost: float = 0.5
    extra_constant_cost: float = 1.0
    no_constant_cost: float = 1.0
    slash_cost: float = 0.1
    partial_template_cost: float = 2.0
    new_template_cost: float = 1.0
    """Counts against a template only while it is not in the lexicon."""
    skip_cost: float = 0.2
    width: int = 3
    """How many splits of a node are followed to the end before one is chosen."""
    moves: int = 2
    """How many nodes of an example's best parse may be replaced at one visit."""


@dataclass
class CcgSettings:
    name: str = "fubl"
    """`fubl` pairs every lexeme with every template that fits it; `ubl` keeps the entries it induced."""
    beam: int = 30
    """Items kept for each span."""
    margin: float = 15.0
    """Items that score this far below a span's best are dropped."""
    skipping: bool = True
    """Learn what skipping each word costs. If off, words are skipped only when there is no other parse."""
    composition: bool = True
    type_shifting: bool = True
    type_raising: bool = False
    coordination: bool = False
    partial_factoring: bool = True
    pruning: bool = False
    """Keep only the names and the entries in each example's latest best parse."""
    rates: dict[str, float] = field(default_factory=dict)
    """Update rates that replace the defaults, by feature template. Zero turns a template off."""
    induction: InductionSettings = field(default_factory=InductionSettings)
    alignment: AlignmentSettings = field(default_factory=AlignmentSettings)

    def check(self) -> None:
        if self.name not in ("ubl", "fubl"):
            raise SettingsError(f"model.name must be ubl or fubl, not {self.name!r}")
        if min(self.beam, self.margin, self.induction.width, self.induction.moves) <= 0:
            raise SettingsError("model.beam, margin, induction.width and induction.moves must be positive")
