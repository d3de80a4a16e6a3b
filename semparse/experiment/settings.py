"""The settings of one run."""

from dataclasses import dataclass, field
from typing import Any

from semparse.parser.settings import TrainSettings


@dataclass
class DemoData:
    name: str = "demo"


@dataclass
class PublicData:
    name: str = "geo880"
    lang: str = "en"
    form: str = "funql"
    split: str = "standard"
    folds: list[int] | None = None
    """Run only these folds of the split, counting from 0."""
    bare: bool = False
    """Withhold the corpus's types and names, as if it were a two-column file."""


@dataclass
class FileData:
    name: str = "files"
    train: str = "???"
    test: str | None = None
    """Without one, the run is a cross-validation of the training file."""
    entities: str | None = None
    unordered: list[str] = field(default_factory=list)
    executor: str | None = None
    """The name of a built-in executor."""
    folds: int = 5


@dataclass
class RunSettings(TrainSettings):
    data: Any = None
    resume: str | None = None
    """The folder of an interrupted run."""
    progress: bool = True
