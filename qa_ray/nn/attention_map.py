"""The document attention map: Wang and Yu, section 4.1."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from qa_ray.nn.layers import Features, RecurrentEncoder, TextDropout, Trilinear, WordEmbedding
from qa_ray.nn.network import NEVER, Network
from qa_ray.nn.shapes import PAD, MapShape


class AttentionMapNetwork(Network):
    def __init__(self, shape: MapShape, vectors: Tensor) -> None:
        super().__init__()
        self.features = Features(WordEmbedding(vectors, shape.tuned_words), shape.pos_tags)
        size = self.features.size
        self.context = None
        if shape.layers:
            self.context = RecurrentEncoder("lstm", size, shape.hidden, shape.layers, True, shape.dropout)
            size = self.context.size
        self.similarity = Trilinear(size) if shape.self_attention else None
        self.output = nn.Sequential(
            TextDropout(shape.dropout),
            nn.Linear(size * (1 + shape.self_attention), shape.output_hidden),
            nn.ReLU(),
            nn.Linear(shape.output_hidden, shape.output_hidden),
            nn.ReLU(),
            nn.Linear(shape.output_hidden, 2),
        )

    def logits(self, ids: Tensor, tags: Tensor) -> Tensor:
        """[batch, words, 2]: unattended, attended."""
        mask, states = ids != PAD, self.features(ids, tags)
        if self.context is not None:
            states, _ = self.context(states, mask)  # H: [batch, words, 2d]
        if self.similarity is not None:
            others = mask[:, None, :] & ~torch.eye(ids.shape[1], dtype=torch.bool, device=ids.device)
            weights = self.similarity(states, states).masked_fill(~others, NEVER).softmax(-1) * others  # Â
            states = torch.cat([states, weights @ states], dim=-1)  # [H; ÂH]
        logits: Tensor = self.output(states)
        return logits

    def forward(self, ids: Tensor, tags: Tensor, attended: Tensor, positive_share: Tensor) -> Tensor:
        """Each class is weighted by the other's share of the data, w_p and 1 - w_p."""
        mask, class_weights = ids != PAD, torch.stack([positive_share, 1 - positive_share])
        logits = self.logits(ids, tags)[mask].float()
        return functional.cross_entropy(logits, attended[mask], class_weights, reduction="none").mean()
