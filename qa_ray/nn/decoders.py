"""What reads the words written so far. A state is [anything, batch, anything], so that beams can be reordered."""

import torch
from torch import Tensor, nn

from qa_ray.nn.layers import recurrent
from qa_ray.nn.shapes import Seq2SeqShape


class RecurrentDecoder(nn.Module):
    def __init__(self, shape: Seq2SeqShape, word_size: int, encoder_size: int) -> None:
        super().__init__()
        self.cells = recurrent(shape.cell, word_size, shape.hidden, shape.layers, shape.dropout)
        self._has_memory = shape.cell == "lstm"
        self.bridge = nn.Linear(encoder_size, shape.hidden * (1 + self._has_memory))

    def begin(self, finals: Tensor) -> Tensor:
        """Each layer starts from the encoder's last state in that layer."""
        return torch.cat(self.bridge(finals).tanh().chunk(1 + self._has_memory, dim=-1))

    def forward(self, words: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        with torch.autocast("cuda", enabled=False):  # as in RecurrentEncoder
            state = state.float().contiguous()
            outputs, after = self.cells(words.float(), state.chunk(2) if self._has_memory else state)
        return outputs, torch.cat(after) if self._has_memory else after


class WindowDecoder(nn.Module):
    """Yu, Yue and Wang, section 3.1: h = tanh(U [Ey_{i-C+1}, ..., Ey_i]). It never sees the article."""

    WORDS = 5

    def __init__(self, shape: Seq2SeqShape, word_size: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(self.WORDS * word_size, shape.hidden)

    def begin(self, source: Tensor) -> Tensor:
        return source.new_zeros(self.WORDS - 1, len(source), source.shape[-1])

    def forward(self, words: Tensor, earlier: Tensor) -> tuple[Tensor, Tensor]:
        every = torch.cat([earlier.transpose(0, 1), words], dim=1)
        windows = every.unfold(1, self.WORDS, 1).flatten(2)
        return self.hidden(windows).tanh(), every[:, 1 - self.WORDS :].transpose(0, 1)
