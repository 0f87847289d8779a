"""One encoder-decoder for Wang and Yu's sections 4.2 and 4.3, and for all of Yu, Yue and Wang's headline models.

Output ids under `output_words` are the generation vocabulary G. Id `output_words + i` copies source word i.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from qa_ray.nn.beam_search import beam_search
from qa_ray.nn.decoders import RecurrentDecoder, WindowDecoder
from qa_ray.nn.layers import Features, RecurrentEncoder, WordEmbedding
from qa_ray.nn.network import IGNORED, NEVER, Network
from qa_ray.nn.shapes import PAD, SEPARATOR, START, UNKNOWN, Seq2SeqShape

_CHOPRA_WINDOW = 5  # q


class Memory(NamedTuple):
    """What the decoder consults of the source. Each is [batch, words, ...]."""

    output_ids: Tensor
    keys: Tensor | None = None
    values: Tensor | None = None
    copy_keys: Tensor | None = None


class LuongAttention(nn.Module):
    """a_ij = softmax(h_i W h_j), over the encoder's states."""

    def __init__(self, encoder_size: int, hidden: int) -> None:
        super().__init__()
        self.size, self.key = encoder_size, nn.Linear(encoder_size, hidden, bias=False)

    def forward(self, _words: Tensor, states: Tensor, _mask: Tensor) -> tuple[Tensor, Tensor]:
        return self.key(states), states


class ChopraAttention(nn.Module):
    """alpha_j = softmax(z_j . h), over the word vectors x_j, where z is a convolution of a_i = x_i + l_i."""

    def __init__(self, word_size: int, hidden: int, longest: int) -> None:
        super().__init__()
        self.size, self.places = word_size, nn.Parameter(0.1 * torch.randn(longest, word_size))
        self.convolution = nn.Conv1d(word_size, hidden, _CHOPRA_WINDOW, padding="same")

    def forward(self, words: Tensor, _states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        full = (words + self.places[: words.shape[1]]) * mask[..., None]
        return self.convolution(full.mT).mT, words


class Seq2Seq(Network):
    def __init__(self, shape: Seq2SeqShape, vectors: Tensor) -> None:
        super().__init__()
        self.shape, self.output_words = shape, min(shape.output_words, len(vectors))
        self.features = Features(WordEmbedding(vectors, shape.tuned_words), shape.pos_tags, shape.answer_position)
        self.dropout = nn.Dropout(shape.dropout)
        word_size, hidden = vectors.shape[1], shape.hidden
        self.encoder: RecurrentEncoder | None = None
        self.attention: LuongAttention | ChopraAttention | None = None
        self.decoder: RecurrentDecoder | WindowDecoder
        if shape.cell == "window":
            self.decoder = WindowDecoder(shape, word_size)
        else:
            sizes = self.features.size, shape.encoder_hidden or hidden, shape.layers
            self.encoder = RecurrentEncoder(shape.cell, *sizes, shape.bidirectional, shape.dropout)
            self.decoder = RecurrentDecoder(shape, word_size, self.encoder.size)
            if shape.attention == "luong":
                self.attention = LuongAttention(self.encoder.size, hidden)
            elif shape.attention == "chopra":
                self.attention = ChopraAttention(word_size, hidden, shape.longest_input)
        self.combine = nn.Linear(self.attention.size + hidden, hidden) if self.attention else None  # W_c
        self.copy_key = nn.Linear(self.encoder.size, hidden) if self.encoder and shape.copying else None
        self.generate = nn.Linear(hidden, self.output_words)  # W_g, b_g
        # Words that mean alike begin with like scores, which spares a short run from learning that.
        self.generate.weight.detach()[:, :word_size] = 0.3 * vectors[: self.output_words, :hidden]

    def forward(self, previous: Tensor, targets: Tensor, **source: Tensor) -> Tensor:
        memory, state = self.encode(**source)
        outputs, _ = self.decoder(self.dropout(self.features.words(previous)), state)
        wanted = targets != IGNORED
        return functional.cross_entropy(self.logits(outputs, memory, wanted), targets[wanted])

    def search(self, width: int, **source: Tensor) -> tuple[Tensor, Tensor]:
        """Each source's `width` best outputs, as `beam_search` gives them."""
        ids, (memory, state) = source["ids"], self.encode(**source)
        state, rows = state.repeat_interleave(width, dim=1), torch.arange(len(ids), device=ids.device)[:, None]

        def advance(last: Tensor, parents: Tensor) -> Tensor:
            nonlocal state
            copied = ids[rows, (last - self.output_words).clamp(min=0)]
            words = self.features.words(last.where(last < self.output_words, copied))
            outputs, state = self.decoder(words.flatten(0, 1)[:, None], state[:, (rows * width + parents).flatten()])
            chances = self.logits(outputs.view(len(ids), width, -1), memory, torch.ones_like(last, dtype=torch.bool))
            chances = chances.log_softmax(-1)
            chances[:, [PAD, UNKNOWN, START, SEPARATOR]] = -torch.inf
            return chances.view(len(ids), width, -1)

        return beam_search(advance, len(ids), width, self.shape.longest_output, ids.device)

    def encode(self, ids: Tensor, output_ids: Tensor, tags: Tensor, in_answer: Tensor) -> tuple[Memory, Tensor]:
        """The source as the decoder sees it, and the decoder's first state."""
        features, mask = self.features(ids, tags, in_answer), ids != PAD
        words = features[..., : self.features.words.size]
        if self.encoder is None:
            return Memory(output_ids), self.decoder.begin(words)
        states, finals = self.encoder(features, mask)
        keys, values = self.attention(words, states, mask) if self.attention else (None, None)
        copy_keys = self.copy_key(states).tanh() if self.copy_key else None
        return Memory(output_ids, keys, values, copy_keys), self.decoder.begin(finals)

    def logits(self, outputs: Tensor, memory: Memory, wanted: Tensor) -> Tensor:
        """[batch, steps, hidden] -> [wanted steps, extended vocabulary]. Padding is dropped before the costly part."""
        if self.combine is not None and memory.keys is not None and memory.values is not None:
            scores = (outputs @ memory.keys.mT).masked_fill(memory.output_ids[:, None] == PAD, NEVER)
            outputs = self.combine(torch.cat([scores.softmax(-1) @ memory.values, outputs], dim=-1)).tanh()  # h~
        outputs = self.dropout(outputs)
        generated: Tensor = self.generate(outputs[wanted]).float()  # g
        if memory.copy_keys is None:
            return generated

        copied, first = _by_word(outputs @ memory.copy_keys.mT, memory.output_ids)  # c
        row = wanted.nonzero()[:, 0]
        copied, first, ids = copied[wanted], first[row], memory.output_ids[row]
        known = ids < self.output_words
        # g^ + c^: a word in both vocabularies gets the sum of its two scores.
        generated = generated.scatter_add(1, ids * known, copied * (first & known))
        return torch.cat([generated, copied.masked_fill(known | ~first, NEVER)], dim=1)


def _by_word(scores: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
    """Pools the scores of a word that the source repeats, and marks the first place of each word."""
    same = (ids[:, :, None] == ids[:, None, :]) & (ids != PAD)[:, None, :]
    with torch.autocast(ids.device.type, enabled=False):
        scores = scores.float().masked_fill(ids[:, None] == PAD, NEVER)
        top = scores.detach().amax(-1, keepdim=True)
        pooled = ((scores - top).exp() @ same.float()).clamp(min=1e-30).log() + top
    return pooled, (ids != PAD) & ~same.tril(-1).any(-1)
