"""Inside-outside over a hypergraph, and its log-partition as a differentiable function."""

from typing import Any

import numpy as np
import torch

from semparse.ccg.chart.hypergraph import Hypergraph
from semparse.ccg.kernels.compiling import Array, compiled


@compiled
def _inside_outside(
    edges: Array, roots: Array, scores: Array, inside: Array, shares: Array, marginals: Array
) -> float:
    """Return the log-partition, and write each edge's probability."""
    inside[0], log_partition = 0.0, -np.inf
    for index in range(len(edges)):
        edge = edges[index]
        marginals[index] = scores[index] + inside[edge["left"]] + inside[edge["right"]]
        inside[edge["item"]] = np.logaddexp(inside[edge["item"]], marginals[index])
    for index in range(len(roots)):
        log_partition = np.logaddexp(log_partition, inside[roots[index]])
    for index in range(len(roots)):
        shares[roots[index]] = np.exp(inside[roots[index]] - log_partition)
    for index in range(len(edges) - 1, -1, -1):
        edge = edges[index]
        marginals[index] = shares[edge["item"]] * np.exp(marginals[index] - inside[edge["item"]])
        shares[edge["left"]] += marginals[index]
        shares[edge["right"]] += marginals[index]
    return log_partition


def inside_outside(graph: Hypergraph, scores: Array) -> tuple[float, Array]:
    inside, shares = np.full(len(graph.items), -np.inf), np.zeros(len(graph.items))
    marginals = np.empty(len(scores))
    return _inside_outside(graph.edges, graph.roots, scores, inside, shares, marginals), marginals


class LogPartition(torch.autograd.Function):
    """The gradient of a log-partition with respect to an edge's score is that edge's probability."""

    @staticmethod
    def forward(context: Any, scores: torch.Tensor, graphs: list[Hypergraph]) -> torch.Tensor:
        sizes = [len(graph.edges) for graph in graphs]
        parts = np.split(scores.detach().cpu().numpy().astype(np.float64), np.cumsum(sizes)[:-1])
        totals, marginals = zip(*map(inside_outside, graphs, parts), strict=True)
        context.marginals = torch.from_numpy(np.concatenate(marginals)).to(scores)
        context.owners = torch.from_numpy(np.repeat(np.arange(len(sizes)), sizes)).to(scores.device)
        return scores.new_tensor(totals)

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None]:
        return gradients[0][context.owners] * context.marginals, None
