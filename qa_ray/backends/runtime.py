"""CTranslate2, set up for the machine at hand.

Each core runs its own share of a batch over shared weights, which is up to twice as fast as having the
cores split every matrix product.
"""

import ctypes
import logging
import math
import sysconfig
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from qa_ray.backends.tokens import Window
from qa_ray.protocols import Vectors
from qa_ray.vectors import products

HEAD = "head.safetensors"
_BATCH_TOKENS = 1300  # larger batches fall out of a CPU's cache
_SOURCE_TOKENS = 800  # fewer, so that one article's questions keep two cores busy
_CUBLAS = "libcublas.so.12"


@cache
def device() -> str:
    """A GPU needs CUDA 12's cuBLAS, whose absence CTranslate2 would only report in mid-article."""
    if not ctranslate2.get_cuda_device_count():
        return "cpu"
    from_pip = Path(sysconfig.get_path("purelib"), "nvidia", "cublas", "lib", _CUBLAS)
    try:
        ctypes.CDLL(str(from_pip) if from_pip.exists() else _CUBLAS, mode=ctypes.RTLD_GLOBAL)
    except OSError:
        logging.getLogger(__name__).warning("Using the CPU: the GPU needs %s, from qa-ray's `gpu` extra.", _CUBLAS)
        return "cpu"
    return "cuda"


class Encoder:
    """A transformer encoder under one linear layer."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._model = ctranslate2.Encoder(str(folder), device(), inter_threads=threads, intra_threads=1)
        self._pool, self._ahead = ThreadPoolExecutor(threads), 4 * threads
        self._head = load_file(folder / HEAD)

    def run(self, windows: Sequence[Window]) -> Iterator[NDArray[np.float32]]:
        """[tokens, outputs] for each window. Only a few are queued at once, so other callers get their turn."""
        queued = deque(self._pool.submit(self._run, window) for window in windows[: self._ahead])
        for window in windows[self._ahead :]:
            queued.append(self._pool.submit(self._run, window))
            yield queued.popleft().result()
        yield from (waiting.result() for waiting in queued)

    def _run(self, window: Window) -> NDArray[np.float32]:
        states = self._model.forward_batch([window.ids]).last_hidden_state.to_device(ctranslate2.Device.cpu)
        outputs = products(np.asarray(states)[0], self._head["weight"])
        outputs += self._head["bias"]
        return outputs


class MeanEncoder:
    """A transformer encoder for short texts, whose states are averaged."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._model = ctranslate2.Encoder(str(folder), device(), inter_threads=threads, intra_threads=1)
        self._pool = ThreadPoolExecutor(threads)

    def run(self, rows: Sequence[list[int]]) -> Vectors:
        """Rows are batched with others of their length, so no work goes into padding."""
        by_length = defaultdict(list)
        for index, row in enumerate(rows):
            by_length[len(row)].append(index)
        batches = [
            group[start : start + _BATCH_TOKENS // length]
            for length, group in by_length.items()
            for start in range(0, len(group), _BATCH_TOKENS // length)
        ]
        means = self._pool.map(self._run, ([rows[index] for index in batch] for batch in batches))
        found: Vectors = np.concatenate(list(means))[np.argsort(np.concatenate(batches))]
        return found

    def _run(self, rows: list[list[int]]) -> Vectors:
        states = self._model.forward_batch(rows).last_hidden_state.to_device(ctranslate2.Device.cpu)
        means: Vectors = np.asarray(states).mean(axis=1)
        return means


class Translator:
    """An encoder-decoder."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._model = ctranslate2.Translator(str(folder), device(), inter_threads=threads, intra_threads=1)

    def run(
        self, sources: Sequence[list[str]], groups: Sequence[int], beams: int, longest: int
    ) -> list[list[tuple[list[str], float]]]:
        """Each source's best `beams` outputs, with their mean log probabilities.

        Padding changes the rounding, so a batch depends on one group's sources alone, and not on the number of cores.
        """
        members = defaultdict(list)
        for index, group in enumerate(groups):
            members[group].append(index)
        pending: dict[int, ctranslate2.AsyncTranslationResult] = {}
        for indexes in members.values():
            batches = math.ceil(sum(len(sources[index]) for index in indexes) / _SOURCE_TOKENS)
            started = self._model.translate_batch(
                [sources[index] for index in indexes],
                max_batch_size=math.ceil(len(indexes) / batches),
                beam_size=beams,
                num_hypotheses=beams,
                max_decoding_length=longest,
                disable_unk=True,
                return_scores=True,
                asynchronous=True,
            )
            pending.update(zip(indexes, started, strict=True))
        results = (pending[index].result() for index in range(len(sources)))
        return [list(zip(result.hypotheses, result.scores, strict=True)) for result in results]
