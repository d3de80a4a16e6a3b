"""Settings of the learners."""

from dataclasses import dataclass


@dataclass
class LearnerSettings:
    name: str
    epochs: int
    batch_size: int
    shuffle: bool = True
    averaged_share: float = 1.0
    """The final weights are the average over this last share of the epochs. Zero turns averaging off."""

    def margin(self) -> float | None:
        """Return the score that the learner asks for one edit, or None if scores are log-probabilities."""
        return None


@dataclass
class MiraSettings(LearnerSettings):
    name: str = "mira"
    epochs: int = 8
    batch_size: int = 8
    """Sentences decoded under one set of weights. Each still gets its own update."""
    k: int = 5
    max_step: float = 1.0
    """The cap on each constraint's multiplier: MIRA's C."""
    loss_scale: float = 5.0
    """The margin asked for each unit of tree edit distance."""

    def margin(self) -> float:
        return self.loss_scale


@dataclass
class LikelihoodSettings(LearnerSettings):
    name: str = "likelihood"
    epochs: int = 8
    batch_size: int = 8
    averaged_share: float = 0.5
    learning_rate: float = 0.07
    """The step for each example: a batch's gradients are summed."""
    decay: float = 0.0
    """After t examples the step is `learning_rate / (1 + decay * t)`."""
