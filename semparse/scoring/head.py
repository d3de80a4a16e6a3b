"""The log-linear head that scores every model."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from semparse.errors import ModelError
from semparse.scoring.encoder import Encoder

MAX_WEIGHTS = 2_000_000_000
"""Training takes 8 bytes for each."""


class Head(nn.Module):
    """Sparse weights: a row for each named feature, and a column for each thing it is paired with.

    A feature is named `template=value`. The hybrid tree has a column per production part; CCG has one
    column. `rates[template][column]` scales the updates to those weights, and a rate of zero means that
    the template does not pair with that column. Row 0 stands for unknown features and stays zero.
    A weight's flat index is `row * width + column`.
    """

    _templates: Tensor
    _rates: Tensor
    _row_rates: Tensor

    def __init__(self, columns: Sequence[str], rates: Mapping[str, Sequence[float]]) -> None:
        super().__init__()
        self.columns = list(columns)
        self.width = len(columns)
        self.names = [""]
        self.rows = {"": 0}
        self.encoder: Encoder | None = None
        self.random = torch.Generator()
        """For the model's noise in training. The global one is shared with other threads."""
        self.bag = nn.EmbeddingBag.from_pretrained(
            torch.zeros(1, self.width), freeze=False, mode="sum", sparse=True
        )
        self._template_ids = {template: index for index, template in enumerate(["", *rates])}
        self.register_buffer("_templates", torch.zeros(1, dtype=torch.long))
        self.register_buffer("_row_rates", torch.ones(1))
        self.register_buffer("_rates", torch.tensor([[0.0] * self.width, *rates.values()]))

    @property
    def device(self) -> torch.device:
        return self._rates.device

    @property
    def weight(self) -> Tensor:
        """The [rows, width] weights, detached. Growing the head may move them."""
        return self.bag.weight.detach()[: len(self.names)]

    @property
    def row_rates(self) -> Tensor:
        """A further factor on each row's updates, 1 unless a model sets it."""
        return self._row_rates[: len(self.names)]

    def grow(self, names: Sequence[str], initial: Tensor | None = None) -> None:
        """Add a row for each name, at zero or at `initial` [names, width]. The names must be new."""
        start, end = len(self.names), len(self.names) + len(names)
        if end * self.width > MAX_WEIGHTS:
            raise ModelError(
                f"the model needs {end:,} features times {self.width:,} columns of weights, and the limit is "
                f"{MAX_WEIGHTS:,} weights: list fewer model.features or model.parts, or use model=fubl"
            )
        if end > len(self.bag.weight):
            spare = max(len(names), start // 8)  # growing by a share keeps row-by-row growth linear
            with torch.inference_mode(False):
                self.bag.weight = nn.Parameter(nn.functional.pad(self.weight, (0, 0, 0, spare)))
                self._templates = nn.functional.pad(self._templates[:start], (0, spare))
                self._row_rates = nn.functional.pad(self._row_rates[:start], (0, spare), value=1.0)
            self.bag.num_embeddings = start + spare
        self.names.extend(names)
        self.rows.update(zip(names, range(start, end), strict=True))
        templates = [self._template_ids[name.partition("=")[0]] for name in names]
        self._templates[start:end] = torch.tensor(templates, dtype=torch.long)
        if initial is not None:
            self.weight[start:end] = initial

    def forward(self, rows: Tensor, offsets: Tensor | None = None) -> Tensor:
        """Sum each bag of rows into [bags, width]. `rows` is [bags, size], or flat with `offsets`."""
        scores: Tensor = self.bag(rows, offsets)
        return scores

    def dense(self, template: str, values: Tensor) -> Tensor:
        """Score [..., size] real-valued features, whose rows are `template=0` onward, into [..., width]."""
        first = self.rows[f"{template}=0"]
        rows = torch.arange(first, first + values.shape[-1], device=self.device)
        return values @ self.forward(rows[:, None])

    def rates(self, rows: Tensor, columns: Tensor | slice = slice(None)) -> Tensor:
        """Return the update rates of whole rows, or of one column in each row."""
        rates = self._rates[self._templates[rows], columns]
        return rates * self._row_rates[rows].view(-1, *[1] * (rates.dim() - 1))

    def describe(self, index: int) -> str:
        """Name the weight at a flat index."""
        row, column = divmod(index, self.width)
        return f"{self.names[row]} & {self.columns[column]}" if self.width > 1 else self.names[row]
