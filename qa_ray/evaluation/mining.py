"""Mining reference digests in one process, from a log or from their own queries."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from qa_ray.backends.models import Models
from qa_ray.errors import InputError
from qa_ray.formats.log_files import open_logs
from qa_ray.formats.log_layouts import LogOptions
from qa_ray.mining.clusters import cluster
from qa_ray.mining.joining import join
from qa_ray.mining.miner import Miner
from qa_ray.mining.pages import Pages
from qa_ray.mining.queries import normalized
from qa_ray.mining.settings import MiningSettings
from qa_ray.mining.space import StorySpace, threshold
from qa_ray.passages import SentenceIndex
from qa_ray.records import Article, Digest, Query
from qa_ray.tally import Tally

Asked = Callable[[Digest], Sequence[Query]]


def own_queries(digest: Digest) -> list[Query]:
    """The log that the digest implies: its clusters, their labels and its unanswered questions."""
    asked = [*(query for pair in digest.pairs for query in (*pair.queries, pair.label)), *(digest.unanswered or ())]
    return [Query(query) for query in dict.fromkeys(map(normalized, asked)) if query]


def logged_queries(path: Path, digests: Sequence[Digest], settings: MiningSettings) -> Asked:
    logs, pages = open_logs(path, LogOptions()), Pages((n, digest.id, digest.url) for n, digest in enumerate(digests))
    if not all(log.names_pages for log in logs):
        raise InputError(f"{path} names no pages, which scoring needs.")
    demand: dict[Digest, Counter[str]] = {digest: Counter() for digest in digests}
    for row in (row for log in logs for rows, _ in join(log.rows(), pages, settings) for row in rows):
        demand[digests[row.article]][row.query] += row.demand
    return lambda digest: [Query(*summed) for summed in demand[digest].items()]


def mined(
    models: Models, digests: Sequence[Digest], asked: Asked = own_queries, settings: MiningSettings | None = None
) -> list[Digest]:
    miner = Miner(models, settings or MiningSettings())
    return [
        miner.mine(Article(id=d.id, url=d.url, title=d.title, text=d.text), asked(d), Tally()) or replace(d, pairs=())
        for d in digests
    ]


def clustered(models: Models, digests: Sequence[Digest]) -> list[Digest]:
    """Each pair with the cluster, of all its digest's queries, that holds most of its own."""
    embedder, done = models.embedder(), []
    for digest in digests:
        asked = list(dict.fromkeys(query for pair in digest.pairs for query in pair.queries))
        found: list[list[int]] = [[]]
        if asked:
            space = StorySpace(embedder, asked, SentenceIndex(digest.text))
            found = cluster(space.questions, threshold(embedder.same_intent, space.questions))
        groups = [tuple(asked[row] for row in rows) for rows in found]
        best = ((pair, max(groups, key=lambda group: len({*group} & {*pair.queries}))) for pair in digest.pairs)
        done.append(replace(digest, pairs=tuple(replace(p, queries=p.queries and group) for p, group in best)))
    return done
