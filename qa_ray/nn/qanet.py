"""QANet (Yu et al. 2018, section 2.2), the reader of Wang and Yu's miner."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from qa_ray.nn.layers import TextDropout, Trilinear, WordEmbedding
from qa_ray.nn.network import NEVER, Network
from qa_ray.nn.shapes import CHARACTER_COUNT, PAD, QANetShape


class InputEmbedding(nn.Module):
    """[x_w; x_c] through two highway layers. It works on each distinct word of a batch once."""

    def __init__(self, shape: QANetShape, vectors: Tensor) -> None:
        super().__init__()
        self.words = WordEmbedding(vectors, shape.tuned_words)
        self.characters = nn.Embedding(CHARACTER_COUNT, shape.character_size, padding_idx=PAD)
        self.convolution = nn.Conv1d(shape.character_size, shape.character_size, 5, padding="same")
        self.project = nn.Linear(self.words.size + shape.character_size, shape.hidden)
        self.highway = nn.ModuleList(nn.Linear(shape.hidden, 2 * shape.hidden) for _ in range(2))
        self.dropout = nn.Dropout(shape.dropout)

    def forward(self, ids: Tensor, characters: Tensor) -> Tensor:
        spelling = self.convolution(self.characters(characters).mT).amax(-1)
        x: Tensor = self.project(self.dropout(torch.cat([self.words(ids), spelling], dim=-1)))
        for layer in self.highway:
            gate, change = layer(x).chunk(2, dim=-1)
            x = x + (gate - 2).sigmoid() * (change.relu() - x)
        return x  # [distinct words, hidden]


class SeparableConvolution(nn.Module):
    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.depthwise = nn.Conv2d(size, size, (1, width), padding=(0, width // 2), groups=size, bias=False)
        self.pointwise = nn.Linear(size, size)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        # As an image one pixel high, x is already laid out with channels last, which a CPU is fastest on.
        image = (x * mask[..., None])[:, None].permute(0, 3, 1, 2)
        return functional.relu(self.pointwise(self.depthwise(image).permute(0, 2, 3, 1).squeeze(1)))


class SelfAttention(nn.Module):
    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads, self.project, self.merge = heads, nn.Linear(size, 3 * size), nn.Linear(size, size)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        queries, keys, values = self.project(x).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        # Written out, since in bf16 on a CPU torch's fused attention takes three times as long.
        scores = (queries * queries.shape[-1] ** -0.5) @ keys.mT + (~mask[:, None, None, :]).to(keys.dtype) * NEVER
        attended = scores.softmax(-1) @ values
        merged: Tensor = self.merge(attended.transpose(1, 2).flatten(2))
        return merged


class FeedForward(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(size, size), nn.ReLU(), nn.Linear(size, size))

    def forward(self, x: Tensor, _mask: Tensor) -> Tensor:
        output: Tensor = self.layers(x)
        return output


class EncoderBlock(nn.Module):
    """Position encoding, convolutions, self-attention and a feed-forward layer: each f(layernorm(x)) + x."""

    def __init__(self, shape: QANetShape, convolutions: int, width: int) -> None:
        super().__init__()
        size = shape.hidden
        self.layers = nn.ModuleList(SeparableConvolution(size, width) for _ in range(convolutions))
        self.layers.extend([SelfAttention(size, shape.heads), FeedForward(size)])
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in self.layers)
        self.dropout = TextDropout(shape.dropout)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        rates = 1e4 ** -torch.linspace(0, 1, x.shape[2] // 2, device=x.device)
        angles = torch.arange(x.shape[1], device=x.device)[:, None] * rates
        x = x + 0.1 * torch.cat([angles.sin(), angles.cos()], dim=-1)
        for norm, layer in zip(self.norms, self.layers, strict=True):
            x = x + layer(norm(x), mask)
        output: Tensor = self.dropout(x)
        return output


class QANet(Network):
    """A passage opens with a token that is no word. Both ends point there when it holds no answer."""

    def __init__(self, shape: QANetShape, vectors: Tensor) -> None:
        super().__init__()
        size = shape.hidden
        self.embedding = InputEmbedding(shape, vectors)
        self.embedding_encoder = EncoderBlock(shape, shape.embedding_convolutions, 7)
        self.norm, self.similarity = nn.LayerNorm(size), Trilinear(size)
        self.project = nn.Linear(4 * size, size)
        self.model_encoder = nn.ModuleList(
            EncoderBlock(shape, shape.model_convolutions, 5) for _ in range(shape.model_blocks)
        )
        self.start, self.end = nn.Linear(2 * size, 1), nn.Linear(2 * size, 1)

    def logits(self, ids: Tensor, characters: Tensor, passages: Tensor, questions: Tensor) -> Tensor:
        """[batch, passage words, 2]. `passages` and `questions` index the distinct words, with padding at 0."""
        words, in_passage, in_question = self.embedding(ids, characters), passages > 0, questions > 0
        c = self.norm(self.embedding_encoder(functional.embedding(passages, words), in_passage))
        q = self.norm(self.embedding_encoder(functional.embedding(questions, words), in_question))

        s = self.similarity(c, q)  # [batch, passage words, question words]
        by_row = s.masked_fill(~in_question[:, None, :], NEVER).softmax(2)
        by_column = s.masked_fill(~in_passage[:, :, None], NEVER).softmax(1)
        a, b = by_row @ q, by_row @ (by_column.mT @ c)
        x = self.project(torch.cat([c, a, c * a, c * b], dim=-1))

        m = []
        for _ in range(3):  # M0, M1 and M2 share their weights
            for block in self.model_encoder:
                x = block(x, in_passage)
            m.append(functional.layer_norm(x, x.shape[-1:]))
        ends = self.start(torch.cat([m[0], m[1]], dim=-1)), self.end(torch.cat([m[0], m[2]], dim=-1))
        return torch.cat(ends, dim=-1).float().masked_fill(~in_passage[..., None], NEVER)

    def forward(self, bounds: Tensor, **words: Tensor) -> Tensor:
        return functional.cross_entropy(self.logits(**words), bounds)
