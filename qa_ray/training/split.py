"""Which articles a run learns from, and which it keeps aside to judge itself on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from qa_ray.errors import InputError
from qa_ray.protocols import Task
from qa_ray.records import Digest
from qa_ray.training.fingerprint import fingerprint, text_hash

_NEEDS: dict[Task, tuple[str, Callable[[Digest], object]]] = {
    "attention": ("pairs", lambda digest: digest.pairs),
    "answers": ("pairs", lambda digest: digest.pairs),
    "questions": ("pairs", lambda digest: digest.pairs),
    "labels": ("labelled pairs", lambda digest: any(pair.label for pair in digest.pairs)),
    "embeddings": ("queries in their pairs", lambda digest: any(pair.queries for pair in digest.pairs)),
    "headlines": ("a title or headline", lambda digest: digest.headline or digest.title),
}


@dataclass(frozen=True)
class Split:
    pretraining: list[Digest]
    training: list[Digest]
    validation: list[Digest]
    fingerprint: str

    @property
    def learned_from(self) -> list[Digest]:
        return [*self.pretraining, *self.training]


def split(task: Task, data: Sequence[Digest], pretraining: Sequence[Digest], validation_share: float) -> Split:
    """Whole articles are kept aside, chosen by their content, so that no copy of one is also trained on."""
    needs, teaches = _NEEDS[task]
    if len(teaching := {digest.text for digest in data if teaches(digest)}) < 2:
        raise InputError(
            f"Too little to learn {task} from: the data needs two or more different articles with {needs}."
        )
    kept_aside: set[str] = set()
    for kind in {(bool(digest.pairs), bool(teaches(digest))) for digest in data}:
        alike = [digest for digest in data if (bool(digest.pairs), bool(teaches(digest))) == kind]
        kept_aside |= _some_texts(alike, validation_share)
    if kept_aside.isdisjoint(teaching):  # no kind had two
        kept_aside.add(min(teaching, key=text_hash))
    training, validation = ([d for d in data if (d.text in kept_aside) == aside] for aside in (False, True))
    first = [digest for digest in pretraining if digest.text not in kept_aside]
    return Split(first, training, validation, fingerprint([*pretraining, *data]))


def _some_texts(digests: Sequence[Digest], share: float) -> set[str]:
    """The paragraphs of one article stay together, unless there is no other."""
    articles = [digest.part_of or digest.text for digest in digests]
    if len(set(articles)) == 1:
        articles = [digest.text for digest in digests]
    distinct = sorted(set(articles), key=text_hash)
    chosen = set(distinct[: min(max(1, int(len(distinct) * share)), len(distinct) - 1)])
    return {digest.text for digest, article in zip(digests, articles, strict=True) if article in chosen}
