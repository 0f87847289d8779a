"""One article and its queries become a digest."""

from collections.abc import Sequence
from dataclasses import replace

from qa_ray.backends.models import Models
from qa_ray.errors import ModelError
from qa_ray.mining import answers
from qa_ray.mining.confidence import chances_right
from qa_ray.mining.intents import Intent, find_intents, sort_queries
from qa_ray.mining.labels import labels_for
from qa_ray.mining.publishing import publish
from qa_ray.mining.report import BROKEN, FAILED, KEPT, UNUSABLE, Stage
from qa_ray.mining.settings import MiningSettings
from qa_ray.mining.space import StorySpace, threshold
from qa_ray.passages import SentenceIndex
from qa_ray.protocols import Task
from qa_ray.records import Digest, Query, Record
from qa_ray.summarize.intake import admit
from qa_ray.summarize.summarizer import with_labels
from qa_ray.tally import Tally

TASKS: tuple[Task, ...] = ("embeddings", "answers", "labels")


def admitted(record: Record, settings: MiningSettings) -> tuple[Digest, str]:
    """An empty digest, and KEPT or why the article cannot be mined."""
    digest = admit(record, settings.most_clusters, attention=False)
    if digest.error is not None:
        return digest, UNUSABLE
    if not digest.pairs_wanted:
        return digest, "too short, or not in English"
    if (limits := settings.article_words) and not limits[0] <= len(digest.text.split()) <= limits[1]:
        return replace(digest, pairs_wanted=0), "outside {} to {} words (article_words)".format(*limits)
    return digest, KEPT


class Miner:
    def __init__(self, models: Models, settings: MiningSettings, attention: bool = False) -> None:
        self._models, self._settings, self._attention = models, settings, attention

    def mine(self, record: Record, queries: Sequence[Query], tally: Tally) -> Digest | None:
        """The digest, or None if the article has no questions to go on. `tally` learns what became of everything."""
        digest, fate = admitted(record, self._settings)
        if fate != KEPT:
            tally[Stage.QUESTIONS, "of an article that was left out"] += len(queries)
        elif not queries:
            fate = "no query reached them"
        else:
            try:
                digest, fate = self._mine(digest, queries, counted := Tally())
                tally.update(counted)
            except ModelError, MemoryError:
                raise  # no fault of this article's
            except Exception as error:
                digest, fate = Digest(id=digest.id, error=f"Mining failed: {error!r}"), BROKEN
        tally[Stage.DIGESTS, fate] += 1
        return digest if fate in (KEPT, *FAILED) else None

    def _mine(self, digest: Digest, queries: Sequence[Query], tally: Tally) -> tuple[Digest, str]:
        settings, text = self._settings, digest.text
        questions, phrases = sort_queries(queries, text, settings, tally)
        if not questions:
            return digest, "none of their queries is a question"
        embedder = self._models.embedder()
        space = StorySpace(embedder, [query.text for query in questions], SentenceIndex(text))
        alike = settings.same_intent or threshold(embedder.same_intent, space.questions)
        intents, unread = _chosen(find_intents(questions, space.questions, alike), settings, tally)
        if not intents:
            return digest, _too_few(settings)

        polled = answers.read(intents, space, self._models.reader(), settings)
        polled = [part for intent in polled for part in answers.split(text, intent) if part.ballots]
        tally[Stage.CLUSTER, KEPT] += len(polled)
        voted = answers.merge(text, polled, alike)
        voted.sort(key=lambda both: (-both[0].demand, -len(both[0].queries), -both[1].support))
        tally[Stage.VOTE, "merged with another that has the same answer"] += len(polled) - len(voted)
        labels = labels_for(voted, phrases, space, alike, digest)
        digest = replace(digest, attention=() if self._attention else None)
        digest = self._fully_labelled(
            publish(digest, voted, labels, chances_right(voted, space), settings.least_score, tally)
        )
        if unread:
            digest = digest.noting(f"{unread:,} questions in less demand were not read.")
        return digest.noting("No headline: `summarize` writes those."), KEPT

    def _fully_labelled(self, digest: Digest) -> Digest:
        """The summarizer labels the pairs that no query does."""
        if not (bare := tuple(pair for pair in digest.pairs if not pair.label)):
            return digest
        written = iter(with_labels(self._models.generator("labels"), [replace(digest, pairs=bare)])[0].pairs)
        return replace(digest, pairs=tuple(pair if pair.label else next(written) for pair in digest.pairs))


def _chosen(found: list[Intent], settings: MiningSettings, tally: Tally) -> tuple[list[Intent], int]:
    """The intents to read, and how many more passed the filters."""
    intents = [intent for intent in found if len(intent.queries) >= settings.least_questions]
    tally[Stage.CLUSTER, f"under {settings.least_questions} questions (least_questions)"] += len(found) - len(intents)
    if len(intents) < settings.least_clusters:
        tally[Stage.CLUSTER, f"of an article with {_too_few(settings)}"] += len(intents)
        return [], 0
    chosen, unread = intents[: settings.most_clusters], len(intents[settings.most_clusters :])
    tally[Stage.CLUSTER, f"not among the {settings.most_clusters} most asked (most_clusters)"] += unread
    return chosen, unread


def _too_few(settings: MiningSettings) -> str:
    return f"under {settings.least_clusters} clusters (least_clusters)"
