"""Loading one of the papers' networks, and running it over many inputs."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch

from qa_ray.backends.bundle import Bundle
from qa_ray.backends.papers.lexicon import Lexicon
from qa_ray.errors import ModelError
from qa_ray.nn.attention_map import AttentionMapNetwork
from qa_ray.nn.network import Batch, Network
from qa_ray.nn.qanet import QANet
from qa_ray.nn.seq2seq import Seq2Seq
from qa_ray.nn.shapes import SHAPES

NETWORKS: dict[str, Callable[[Any, torch.Tensor], Network]] = {
    "attention-map": AttentionMapNetwork,
    "seq2seq": Seq2Seq,
    "qanet": QANet,
}
WORDS, VECTORS = "words", "vectors"  # stored beside the trained weights
_BATCH_ROWS = 16


class Loaded[Row]:
    def __init__(self, bundle: Bundle, threads: int) -> None:
        torch.set_num_threads(threads)
        weights, kind = bundle.weights(), bundle.manifest.network
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        try:
            self.lexicon = Lexicon.unpack(weights.pop(WORDS))
            self.shape: Any = SHAPES[kind].model_validate(bundle.manifest.settings["shape"])
            self.network: Any = NETWORKS[kind](self.shape, torch.tensor(weights.pop(VECTORS)).float())
            self.network.load_trained({name: torch.tensor(weight) for name, weight in weights.items()})
        except (KeyError, ValueError, RuntimeError) as error:
            raise ModelError(f"The weights in {bundle.folder} do not fit its manifest.") from error
        self.network.to(self._device).eval()

    def run[Result](
        self,
        rows: Sequence[Row],
        length: Callable[[Row], int],
        collate: Callable[[Sequence[Row]], Batch],
        predict: Callable[..., Iterable[Result]],
    ) -> list[Result]:
        """`predict` of each row, in batches of similar lengths."""
        order = sorted(range(len(rows)), key=lambda index: length(rows[index]))
        found: dict[int, Result] = {}
        with torch.inference_mode():
            for chosen in (order[start : start + _BATCH_ROWS] for start in range(0, len(order), _BATCH_ROWS)):
                batch = collate([rows[index] for index in chosen])
                results = predict(**{name: tensor.to(self._device) for name, tensor in batch.items()})
                found.update(zip(chosen, results, strict=True))
        return [found[index] for index in range(len(rows))]
