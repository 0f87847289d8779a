import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from support import run, write_json_lines

from qa_ray import InputError, Pipeline
from qa_ray.backends.bundle import Bundle
from qa_ray.backends.cache import prepared_folder
from qa_ray.backends.models import PRESETS
from qa_ray.backends.proposer import ProposerInputs
from qa_ray.backends.runtime import Encoder
from qa_ray.nn.pretrained import NETWORKS
from qa_ray.training.course import plan_course
from qa_ray.training.fit import fit
from qa_ray.training.lessons.writer import sentence_case
from qa_ray.training.recipe import load_recipe


def small_course(task, digests, **changes):
    settings = {"rank": 4, "epochs": 4, "batch_size": 2, "validate_every": 2} | changes
    return plan_course(load_recipe(task).model_copy(update=settings), digests)


@pytest.mark.parametrize("task", ["attention", "answers", "questions", "embeddings"])
def test_every_network_learns(tmp_path, digests, task):
    digests = [
        replace(digest, pairs=tuple(replace(p, queries=(p.question.lower(), p.label)) for p in digest.pairs))
        for digest in digests
    ]
    course = small_course(task, digests, learning_rate=1e-3, validate_every=3, dropout=False)
    batch = course.steps[0]
    one_batch = replace(course, steps=[batch] * 9, validation={batch[0].task: [batch]})
    reports = []
    bundle = fit(one_batch, tmp_path / "bundle", report=reports.append)
    losses = [report.metrics["validation_loss"] for report in reports if report.metrics]
    assert losses[-1] < losses[0]
    assert Bundle.open(tmp_path / "bundle").manifest == bundle.manifest
    assert bundle.manifest.metrics["validation_loss"] == min(losses)


def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path, digests):
    def interrupt(report):
        if report.step == 3:
            raise KeyboardInterrupt

    course = small_course("attention", digests)
    unbroken = fit(course, tmp_path / "unbroken", device="cpu")
    with pytest.raises(KeyboardInterrupt):
        fit(course, tmp_path / "resumed", device="cpu", report=interrupt)
    with pytest.raises(InputError, match="other settings or data"):
        fit(small_course("attention", digests[1:]), tmp_path / "resumed")

    reports = []
    resumed = fit(small_course("attention", digests), tmp_path / "resumed", device="cpu", report=reports.append)
    assert reports[0].step == 3
    assert resumed.manifest == unbroken.manifest  # which holds the weights' hash
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed", "unbroken"]


def test_a_run_can_begin_from_a_bundle(tmp_path, digests):
    shipped = Bundle.open(PRESETS / "default" / "attention")
    course = small_course("attention", digests, rank=shipped.manifest.rank, learning_rate=1e-9)
    weights = fit(course, tmp_path / "more", max_steps=1, start=shipped).weights()
    assert all(np.allclose(weights[name], weight, atol=1e-4) for name, weight in shipped.weights().items())
    with pytest.raises(InputError, match="another network, base or rank"):
        fit(small_course("attention", digests), tmp_path / "other", start=shipped)


def test_no_validation_article_is_trained_on(digests):
    course = small_course("attention", digests * 2)
    trained = {tuple(example.ids) for step in course.steps for example in step}
    validated = {tuple(example.ids) for batch in course.validation["attention"] for example in batch}
    assert validated
    assert not validated & trained


def test_train_then_summarize(tmp_path, digests, monkeypatch):
    data = write_json_lines(tmp_path / "data.jsonl", [digest.to_dict() for digest in digests])
    command = ["train", "attention", "--data", data, "--output", tmp_path / "mine", "--max-steps", 2]
    assert json.loads(run(*command).stdout)["step"] == 2
    again = run(*command)
    assert again.returncode == 2
    assert "exists already" in again.stderr

    cache = tmp_path / "cache" / "models"
    cache.mkdir(parents=True)
    for shipped in (prepared_folder(Bundle.open(path)) for path in (PRESETS / "default").iterdir()):
        (cache / shipped.name).symlink_to(shipped)
    monkeypatch.setenv("QA_RAY_CACHE", str(cache.parent))
    digest = Pipeline.load(models=tmp_path / "mine").summarize(digests[0].text, attention=True)
    assert digest.attention != digests[0].attention
    assert digest.headline == digests[0].headline


def test_the_prepared_model_is_the_trained_one(pipeline, ferry):
    bundle = Bundle.open(PRESETS / "default" / "attention")
    _, base = bundle.manifest.base.fetch()
    network = NETWORKS[bundle.manifest.network](base, bundle.manifest.rank).eval()
    network.load_trained({name: torch.tensor(weight) for name, weight in bundle.weights().items()})
    _, (window, *_) = ProposerInputs(base)(ferry)
    ids = torch.tensor([window.ids])
    exact = network.token_outputs(ids, ids >= 0)[0].detach().numpy()
    (quantized,) = Encoder(prepared_folder(bundle), threads=1).run([window])
    assert np.corrcoef(exact[:, 0], quantized[:, 0])[0, 1] > 0.98


def test_too_little_data_and_misspelt_settings_are_refused(tmp_path, digests):
    with pytest.raises(InputError, match="two or more"):
        small_course("attention", digests[:1])
    (tmp_path / "recipe.yaml").write_text("epoks: 3")
    with pytest.raises(InputError, match="epoks"):
        load_recipe("attention", str(tmp_path / "recipe.yaml"))


def test_titles_are_learned_in_sentence_case(ferry):
    assert sentence_case("Ferries Of Port Averly Go Electric", ferry) == "Ferries of Port Averly go electric"
