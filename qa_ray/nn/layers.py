"""The layers that the papers' networks share. Padding never changes what a row gives."""

import torch
from torch import Tensor, nn

from qa_ray.nn.shapes import PAD, SPECIAL_IDS, TAG_COUNT

CELLS = {"lstm": nn.LSTM, "gru": nn.GRU, "rnn": nn.RNN}
_FEATURE_SIZE = 16


class WordEmbedding(nn.Module):
    """Fixed word vectors, with a learned correction for the commonest words."""

    vectors: Tensor

    def __init__(self, vectors: Tensor, tuned_words: int) -> None:
        super().__init__()
        self.size = vectors.shape[1]
        self.register_buffer("vectors", vectors, persistent=False)
        self.corrections = nn.Embedding(min(len(SPECIAL_IDS) + tuned_words, len(vectors)), self.size, padding_idx=PAD)
        nn.init.zeros_(self.corrections.weight)

    def forward(self, ids: Tensor) -> Tensor:
        corrections: Tensor = self.corrections(ids.where(ids < self.corrections.num_embeddings, PAD))
        return self.vectors[ids] + corrections


class Features(nn.Module):
    """A word's vector, and beside it any of its POS tag and whether it lies in the answer."""

    def __init__(self, words: WordEmbedding, pos_tags: bool, answer_position: bool = False) -> None:
        super().__init__()
        self.words = words
        self.tags = nn.Embedding(TAG_COUNT, _FEATURE_SIZE) if pos_tags else None
        self.in_answer = nn.Embedding(2, _FEATURE_SIZE) if answer_position else None
        self.size = words.size + _FEATURE_SIZE * (pos_tags + answer_position)

    def forward(self, ids: Tensor, tags: Tensor, in_answer: Tensor | None = None) -> Tensor:
        sources = (self.words, ids), (self.tags, tags), (self.in_answer, in_answer)
        return torch.cat([embed(values) for embed, values in sources if embed is not None], dim=-1)


class TextDropout(nn.Dropout):
    """One mask for all the words of a text. On a CPU, drawing one for each word takes a sixth of a step."""

    def forward(self, states: Tensor) -> Tensor:
        return states * super().forward(states.new_ones(len(states), 1, states.shape[2])) if self.training else states


class RecurrentEncoder(nn.Module):
    """Stacked cells, one way or both.

    Each row is reversed by hand for the way back. A packed sequence would do that, but not on a CPU's fast path.
    """

    def __init__(self, cell: str, inputs: int, hidden: int, layers: int, bidirectional: bool, dropout: float) -> None:
        super().__init__()
        self.size = hidden * (1 + bidirectional)
        sizes = [inputs] + [self.size] * (layers - 1)
        self.onwards = nn.ModuleList(recurrent(cell, size, hidden) for size in sizes)
        self.backwards = nn.ModuleList(recurrent(cell, size, hidden) for size in sizes if bidirectional)
        self.dropout = TextDropout(dropout)

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The top layer's states, [batch, words, size], and each layer's last, [layers, batch, size]."""
        rows, last = torch.arange(len(mask), device=mask.device), mask.sum(1) - 1
        reversal = rows[:, None], (last[:, None] - torch.arange(mask.shape[1], device=mask.device)) % mask.shape[1]
        finals = []
        with torch.autocast("cuda", enabled=False):  # cuDNN's cells may go to fp16, whose gradients underflow
            for number, onwards in enumerate(self.onwards):
                inputs = self.dropout(states.float())
                states = onwards(inputs)[0]
                final = states[rows, last]
                if self.backwards:
                    back = self.backwards[number](inputs[reversal])[0]
                    states, final = torch.cat([states, back[reversal]], -1), torch.cat([final, back[rows, last]], -1)
                finals.append(final)
        return states, torch.stack(finals)


class Trilinear(nn.Module):
    """The similarity w . [a; b; a * b] of every pair of rows, without building the pairs."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.left, self.right = nn.Linear(size, 1, bias=False), nn.Linear(size, 1, bias=False)
        self.product = nn.Parameter(torch.full((size,), size**-0.5))  # begins as a scaled inner product

    def forward(self, a: Tensor, b: Tensor) -> Tensor:
        similarity: Tensor = self.left(a) + self.right(b).mT + (a * self.product) @ b.mT
        return similarity  # [batch, rows of a, rows of b]


def recurrent(cell: str, inputs: int, hidden: int, layers: int = 1, dropout: float = 0) -> nn.RNNBase:
    """With Glorot's and orthogonal weights and an open forget gate: from torch's own, a deep stack barely learns."""
    made: nn.RNNBase = CELLS[cell](inputs, hidden, layers, batch_first=True, dropout=dropout if layers > 1 else 0)
    for name, weight in made.named_parameters():
        for number, gate in enumerate(torch.split(weight.detach(), hidden)):
            if name.startswith("bias"):
                gate.fill_(0.5 if cell == "lstm" and number == 1 else 0)
            else:
                (nn.init.orthogonal_ if name.startswith("weight_hh") else nn.init.xavier_uniform_)(gate)
    return made
