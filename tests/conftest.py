import json
import os

import pytest
from hypothesis import settings
from support import EXAMPLES

from qa_ray import Article, Pipeline

# Ray's workers would otherwise yield to the other half of the suite, for minutes on end.
os.environ["RAY_worker_niceness"] = "0"  # noqa: SIM112 (Ray's spelling)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=200, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def pipeline():
    return Pipeline.load()


@pytest.fixture(scope="session")
def ferry():
    return (EXAMPLES / "ferry.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def articles(ferry):
    lines = (EXAMPLES / "articles.jsonl").read_text(encoding="utf-8").splitlines()
    return [Article(id="ferry", text=ferry), *(Article(**json.loads(line)) for line in lines)]


@pytest.fixture(scope="session")
def digests(pipeline, articles):
    """What every interface must give for `articles`."""
    return [pipeline.summarize(article, attention=True) for article in articles]
