"""What the training loop needs of a network."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

IGNORED = -100  # a target that adds nothing to the loss
NEVER = -1e4  # a logit that softmax turns into 0, and that bf16 can hold
QUESTION, PHRASE, SENTENCE = range(3)  # the kinds of text that the embedder learns from

Batch = dict[str, Tensor]


class Network(nn.Module):
    """Calling it with a batch gives the mean loss. A bundle holds only the weights that train."""

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def load_trained(self, weights: dict[str, Tensor]) -> None:
        if weights.keys() != self.trained().keys():
            raise ValueError("the stored weights belong to another network")
        self.load_state_dict(weights, strict=False)

    def store_frozen_layers_as(self, dtype: torch.dtype) -> None:
        """Spares autocast converting them at every step."""


def padded(rows: Iterable[Sequence[int]], padding: int) -> Tensor:
    listed = list(rows)
    table = np.full((len(listed), max(map(len, listed))), padding, dtype=np.int64)
    for number, row in enumerate(listed):
        table[number, : len(row)] = row
    return torch.from_numpy(table)
