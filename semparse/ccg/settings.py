"""Settings of the CCG models."""

from dataclasses import dataclass, field
from typing import Any

from semparse.align.model1 import AlignmentSettings
from semparse.errors import SettingsError


@dataclass
class PriorWeights:
    """How much each log-probability counts in a parse's score."""

    lexeme: float = 0.5
    template: float = 0.8
    skip: float = 1.0
    association: float = 0.2
    """A lexeme's log-probability before any counts, less `extra_constant_cost`."""


@dataclass
class InductionSettings:
    """How entries are induced. Costs and gains are in nats."""

    weights: PriorWeights = field(default_factory=lambda: PriorWeights(1.0, 0.3, 1.0, 1.0))
    lexeme_smoothing: float = 1.0
    unvisited_weight: float = 0.02
    """Added to `lexeme_smoothing` for each use of a word in the examples that are yet to be visited."""
    template_smoothing: float = 2.0
    weakest_association: float = 0.005
    """The least probability that a word has of expressing a constant."""
    extra_word_cost: float = 1.5
    extra_constant_cost: float = 1.0
    no_constant_cost: float = 3.0
    swallowed_name_cost: float = 8.0
    slash_cost: float = 1.0
    constant_cost: float = 1.0
    """For each constant or hole of a template."""
    partial_template_cost: float = 2.0
    least_gain: float = 0.5
    near_miss: float = 4.0
    """Entries that would lower the best parse's score by less than this are added too."""
    visits: int = 3
    """An example induces entries only this many times. Later epochs just train the weights."""
    width: int = 2
    """How many splits of a node, by score and by promise, are followed down before one is chosen."""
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
    handicap: float = 3.0
    """Training takes this off a correct parse's score, so it asks for a margin (Gimpel and Smith 2010)."""
    skipping: bool = True
    """Learn what skipping each word costs. If off, words are skipped only when there is no other parse."""
    composition: bool = True
    type_shifting: bool = True
    type_raising: bool = False
    coordination: bool = False
    partial_factoring: bool = True
    copying: bool = True
    """Copy new numbers and names from the sentence when parsing. Training is the same either way."""
    rates: dict[str, float] = field(default_factory=dict)
    """Update rates that replace the defaults, by feature template. Zero turns a template off."""
    prior: PriorWeights = field(default_factory=PriorWeights)
    induction: InductionSettings = field(default_factory=InductionSettings)
    alignment: AlignmentSettings = field(default_factory=AlignmentSettings)

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "CcgSettings":
        induction = saved["induction"] | {"weights": PriorWeights(**saved["induction"]["weights"])}
        nested: dict[str, Any] = {
            "prior": PriorWeights(**saved["prior"]),
            "induction": InductionSettings(**induction),
            "alignment": AlignmentSettings(**saved["alignment"]),
        }
        return cls(**saved | nested)

    def check(self) -> None:
        if self.name not in ("ubl", "fubl"):
            raise SettingsError(f"model.name must be ubl or fubl, not {self.name!r}")
        for name in (
            "lexeme_smoothing",
            "template_smoothing",
            "weakest_association",
            "visits",
            "width",
            "moves",
        ):
            if not getattr(self.induction, name) > 0:
                raise SettingsError(f"model.induction.{name} must be above 0")
        if not self.induction.unvisited_weight >= 0:
            raise SettingsError("model.induction.unvisited_weight must be at least 0")
