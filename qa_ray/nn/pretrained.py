"""The default networks: a pretrained transformer, a low-rank adapter and a loss."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import peft
import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from qa_ray.nn import span_head
from qa_ray.nn.network import IGNORED, NEVER, QUESTION, SENTENCE, Network


def quieten_transformers() -> None:
    """Its loading reports are about heads that these networks replace."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]


class Adapted(Network):
    """Only the adapter and `head` train."""

    head: nn.Linear | None

    def __init__(self, base: Any, rank: int, head: nn.Linear | None = None) -> None:
        super().__init__()
        unused = ["pooler.dense"] if getattr(base, "pooler", None) else None
        adapter = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear", exclude_modules=unused)
        self.body: Any = peft.get_peft_model(base, adapter)
        self.head = head

    def store_frozen_layers_as(self, dtype: torch.dtype) -> None:
        """Also spares the adapter converting its inputs back."""
        for layer in self.body.modules():
            if isinstance(layer, peft.tuners.lora.Linear):
                layer.base_layer.to(dtype)
                layer.cast_input_dtype_enabled = False

    def merged(self) -> Any:
        """The transformer with the adapter folded in. This network cannot train afterwards."""
        return self.body.merge_and_unload()

    def token_outputs(self, ids: Tensor, mask: Tensor) -> Tensor:
        assert self.head is not None
        states = self.body(input_ids=ids, attention_mask=mask).last_hidden_state
        with torch.autocast(ids.device.type, enabled=False):
            outputs: Tensor = self.head(states.float())
        return outputs  # [batch, tokens, outputs]


class SpanProposer(Adapted):
    """Scores every word and span on its own, so that scores compare across a long article's windows."""

    WORD_WEIGHT = 10.0

    def __init__(self, base: Path, rank: int) -> None:
        encoder = transformers.AutoModel.from_pretrained(base)
        head = nn.Linear(encoder.config.hidden_size, span_head.OUTPUTS)
        nn.init.constant_(head.bias[span_head.LENGTH], -7.0)  # about one span in a thousand is an answer
        super().__init__(encoder, rank, head)

    def forward(
        self, ids: Tensor, mask: Tensor, first: Tensor, last: Tensor, ends: Tensor, inside: Tensor, answers: Tensor
    ) -> Tensor:
        """`first` and `last` index the flattened batch's tokens; `ends`, `inside` and `answers` have a row a word."""
        outputs = self.token_outputs(ids, mask).flatten(0, 1)
        words = span_head.word_logits(outputs[first])
        spans = span_head.span_logits(outputs[first], outputs[last], ends)
        word_loss = functional.binary_cross_entropy_with_logits(words, inside.float())
        span_loss = functional.binary_cross_entropy_with_logits(
            spans, (answers == 1).float(), weight=(answers != IGNORED).float(), reduction="sum"
        )
        return self.WORD_WEIGHT * word_loss + 100 * span_loss / len(first)


class SpanReader(Adapted):
    """Points at an answer's first and last tokens, or at the first token of all to abstain."""

    def __init__(self, base: Path, rank: int) -> None:
        reader = transformers.AutoModelForQuestionAnswering.from_pretrained(base)
        super().__init__(reader.base_model, rank, reader.qa_outputs)

    def forward(self, ids: Tensor, mask: Tensor, bounds: Tensor) -> Tensor:
        logits = self.token_outputs(ids, mask).masked_fill(~mask[..., None], NEVER)  # [batch, tokens, 2]
        return functional.cross_entropy(logits, bounds)


class Writer(Adapted):
    """An encoder-decoder for questions, labels and headlines."""

    def __init__(self, base: Path, rank: int) -> None:
        super().__init__(transformers.AutoModelForSeq2SeqLM.from_pretrained(base), rank)

    def forward(self, ids: Tensor, mask: Tensor, targets: Tensor) -> Tensor:
        loss: Tensor = self.body(input_ids=ids, attention_mask=mask, labels=targets, use_cache=False).loss
        return loss


class QueryEmbedder(Adapted):
    """Brings a question within a fixed cosine of its paraphrases and label, and nearest to its answer's sentence."""

    SAME_INTENT = 0.6
    SHARPNESS = 20.0
    ROWS = 32

    def __init__(self, base: Path, rank: int) -> None:
        super().__init__(transformers.AutoModel.from_pretrained(base), rank)

    def forward(self, ids: Tensor, mask: Tensor, kinds: Tensor, same: Tensor) -> Tensor:
        """A row is a text, shortest first. `same` is [texts, texts]: do the two share an intent?"""
        parts = map(self._vectors, torch.split(ids, self.ROWS), torch.split(mask, self.ROWS), strict=True)
        vectors = torch.cat([*parts])
        asks = kinds == QUESTION
        with torch.autocast(ids.device.type, enabled=False):
            logits = self.SHARPNESS * (vectors[asks] @ vectors.T - self.SAME_INTENT)  # [questions, texts]
        same, itself = same[asks], torch.eye(len(ids), dtype=torch.bool, device=ids.device)[asks]

        def total(values: Tensor, chosen: Tensor) -> Tensor:
            return values.masked_fill(~chosen, NEVER).logsumexp(1)

        queries, sentences = (kinds != SENTENCE) & ~itself, kinds == SENTENCE
        too_far = functional.softplus(total(-logits, same & queries))
        too_near = functional.softplus(total(logits, ~same & queries))
        answered = (same & sentences).any(1)
        outranked = (total(logits, sentences) - total(logits, same & sentences)) * answered
        return (too_far + too_near + outranked).mean()

    def _vectors(self, ids: Tensor, mask: Tensor) -> Tensor:
        width = int(mask.sum(1).max())
        states = self.body(input_ids=ids[:, :width], attention_mask=mask[:, :width]).last_hidden_state
        return functional.normalize((states.float() * mask[:, :width, None]).sum(1))


NETWORKS: dict[str, Callable[[Path, int], Adapted]] = {
    "query-embedder": QueryEmbedder,
    "span-proposer": SpanProposer,
    "span-reader": SpanReader,
    "writer": Writer,
}
