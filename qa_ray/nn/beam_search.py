"""Beam search over a batch."""

from collections.abc import Callable

import torch
from torch import Tensor

from qa_ray.nn.shapes import END, START

# Given each beam's last token and the beam that it grew from, both [batch, width], the log probabilities
# of its next token: [batch, width, vocabulary].
Advance = Callable[[Tensor, Tensor], Tensor]


def beam_search(advance: Advance, batch: int, width: int, longest: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """Tokens, [batch, width, steps], filled out with END; and their mean log probabilities, best first."""
    tokens = torch.full((batch, width, 1), START, device=device)
    parents = torch.arange(width, device=device).expand(batch, width)
    totals = torch.where(parents == 0, 0.0, -torch.inf)  # the beams begin alike, so only one may grow
    lengths = torch.zeros_like(totals)
    rows = torch.arange(batch, device=device)[:, None]

    for step in range(longest + 1):
        ended = tokens[..., -1] == END
        if ended.all():
            break
        chances = advance(tokens[..., -1], parents)
        only_end = torch.where(torch.arange(chances.shape[-1], device=device) == END, 0.0, -torch.inf)
        chances = torch.where(ended[..., None], only_end, chances + only_end if step == longest else chances)
        lengths = lengths + ~ended
        grown = totals[..., None] + chances
        best = (grown / lengths[..., None]).flatten(1).topk(width).indices
        parents, chosen = best // chances.shape[-1], best % chances.shape[-1]
        tokens = torch.cat([tokens[rows, parents], chosen[..., None]], dim=-1)
        totals, lengths = grown[rows, parents, chosen], lengths[rows, parents]
    return tokens[..., 1:], totals / lengths
