from dataclasses import replace

import pytest

from qa_ray import Digest, InputError, Pair
from qa_ray.backends.models import Models, ModelSettings
from qa_ray.evaluation import metrics
from qa_ray.evaluation.tasks import evaluate
from qa_ray.records import Span

TEXT = "Ada Quill won the long race in Tolbrook"


def digest_of(*asked):
    pairs = [Pair(question=q, answer=a, start=TEXT.index(a), end=TEXT.index(a) + len(a)) for q, a in asked]
    return Digest(text=TEXT, pairs=tuple(pairs))


@pytest.fixture(scope="module")
def models():
    return Models(ModelSettings())


def test_pair_figures():
    reference = digest_of(("Who won?", "Ada Quill"), ("Where?", "Tolbrook"))
    predicted = digest_of(("Who won?", "Ada"), ("Who won?", "Quill"), ("What did Bob win?", "race"), ("What?", "long"))
    assert metrics.pairs([(reference, predicted)]) == {
        "hit_rate": 50,  # two answers cannot both find the one
        "pairs_per_article": 4,
        "verbatim": 100,
        "grounded": 75,
        "hit_question_rougeL": 100,
    }


def test_auc_counts_ties_as_half():
    reference = digest_of(("Who won?", "Ada Quill"))
    predicted = replace(reference, attention=(Span(0, 3, 0.9),))
    assert metrics.attention([(reference, predicted)]) == {"auc": 0.75}


@pytest.mark.parametrize(
    ("task", "figure", "least"),
    [("attention", "auc", 0.8), ("labels", "rougeL", 100), ("answers", "f1", 70)],
)
def test_each_model_agrees_with_the_pipelines_digests(models, digests, task, figure, least):
    figures, predicted = evaluate(task, digests, models)
    assert figures[figure] >= least
    assert [len(digest.pairs) for digest in predicted] == [len(digest.pairs) for digest in digests]


def test_questions_are_scored_as_the_pipeline_writes_them(monkeypatch, models, pipeline, articles):
    # The pipeline also asks about spans that it drops, and their padding would change the rounding.
    monkeypatch.setattr("qa_ray.backends.runtime._SOURCE_TOKENS", 1)
    figures, _ = evaluate("questions", list(pipeline.summarize_many(articles[:2], pairs=3)), models)
    assert figures["rougeL"] == 100


def test_headlines_are_scored_against_titles(models, digests):
    figures, _ = evaluate("headlines", [replace(digest, title=digest.headline) for digest in digests], models)
    assert figures == {"rouge1": 100, "rouge2": 100, "rougeL": 100}


def test_data_without_references_is_refused(models):
    with pytest.raises(InputError, match="no titles"):
        evaluate("headlines", [Digest(text=TEXT)], models)
