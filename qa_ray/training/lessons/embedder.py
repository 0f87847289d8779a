"""Which of a story's queries ask the same, which phrase names them, and which sentence answers."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from qa_ray.backends.embedder import EmbedderInputs
from qa_ray.nn.network import PHRASE, QUESTION, SENTENCE, Batch, padded
from qa_ray.passages import SentenceIndex
from qa_ray.records import Digest
from qa_ray.training.examples import Example

_NAME = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+){0,2}")
_STRAY_PHRASES = 4
_STRAY_SENTENCES = 4
_QUERIES = 4  # of each pair
_PAIRS = 8  # of each article


class Text(NamedTuple):
    ids: list[int]
    kind: int
    intents: frozenset[int]  # a sentence may answer several


class EmbedderLesson:
    """An example is a whole article, so that its other intents are always there to be told apart."""

    def __init__(self, base: Path) -> None:
        self._inputs = EmbedderInputs(base)

    def examples(self, digest: Digest) -> Iterator[Example]:
        pairs = [pair for pair in digest.pairs if pair.queries][:_PAIRS]
        if not pairs:
            return
        chance, index = random.Random(digest.text), SentenceIndex(digest.text)
        asked = [pair.queries[:_QUERIES] for pair in pairs] + [(q,) for q in (digest.unanswered or ())[:1]]
        texts = [(query, QUESTION, {n}) for n, queries in enumerate(asked) for query in queries]
        texts += [(pair.label, PHRASE, {n}) for n, pair in enumerate(pairs) if pair.label]
        texts += [(phrase, PHRASE, set()) for phrase in _stray_phrases(digest, chance)]

        answering = {s: {n for n, pair in enumerate(pairs) if s.overlaps(pair.span)} for s in index.sentences}
        others = [sentence for sentence, intents in answering.items() if not intents]
        strays = {*others[:1], *chance.sample(others, min(len(others), _STRAY_SENTENCES))}
        texts += [(s.of(digest.text), SENTENCE, found) for s, found in answering.items() if found or s in strays]

        target = [Text(self._inputs(text), kind, frozenset(intents)) for text, kind, intents in texts]
        ids = [token for text in target for token in text.ids]
        yield Example("embeddings", ids, target, weight=sum(text.kind == QUESTION for text in target))

    def batch(self, examples: Sequence[Example]) -> Batch:
        placed = [(article, text) for article, example in enumerate(examples) for text in example.target]
        placed.sort(key=lambda both: len(both[1].ids))
        ids = padded((text.ids for _, text in placed), -1)
        same = [[a == b and not one.intents.isdisjoint(other.intents) for b, other in placed] for a, one in placed]
        kinds = torch.tensor([text.kind for _, text in placed])
        return {"ids": ids.clamp(min=0), "mask": ids >= 0, "kinds": kinds, "same": torch.tensor(same)}


def _stray_phrases(digest: Digest, chance: random.Random) -> list[str]:
    """Most of a real log is names and scraps of the title, which label nothing."""
    title = (digest.title or digest.text[:100]).split()
    phrases = {*_NAME.findall(digest.text), *(" ".join(title[n : n + 3]) for n in range(0, len(title), 3))}
    phrases -= {pair.label for pair in digest.pairs}
    return chance.sample(sorted(phrases), min(len(phrases), _STRAY_PHRASES))
