"""Recipes, splits and `fit()`, without Ray."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from courses import small_course, with_queries
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from support import write_json_lines

from qa_ray import InputError, ModelError
from qa_ray.backends.bundle import Bundle
from qa_ray.backends.cache import prepared_folder
from qa_ray.backends.models import PRESETS
from qa_ray.backends.papers.lexicon import Lexicon
from qa_ray.backends.proposer import ProposerInputs
from qa_ray.backends.runtime import Encoder
from qa_ray.errors import WorkerError
from qa_ray.formats.corpora import read_corpus
from qa_ray.nn.pretrained import NETWORKS
from qa_ray.records import Digest
from qa_ray.training.fit import fit
from qa_ray.training.lessons.writing import sentence_case
from qa_ray.training.places import checkpoint_of
from qa_ray.training.recipe import load_recipe, load_settings, recipe_from
from qa_ray.training.search import draw_trials, with_trial
from qa_ray.training.split import split
from qa_ray.training.sweep import Sweep, Trial

TASKS = ["attention", "questions", "labels", "answers", "embeddings", "headlines"]


def interrupt_at(step):
    def report(now):
        if now.step == step:
            raise KeyboardInterrupt

    return report


@pytest.mark.parametrize("task", ["attention", "answers", "questions", "embeddings"])
def test_every_default_network_learns(tmp_path, digests, task):
    course, examples = small_course(task, with_queries(digests), tmp_path, learning_rate=1e-3, dropout=False)
    step = course.steps[0]
    one_batch = replace(course, steps=[step] * 4, validation={examples[step.keys[0]].task: [step]})
    reports = []
    fit(one_batch, examples, tmp_path / "bundle", report=reports.append)
    losses = [report.metrics["validation_loss"] for report in reports if report.metrics]
    assert losses[-1] < losses[0]
    assert Bundle.open(tmp_path / "bundle").manifest.metrics["validation_loss"] == min(losses)


@pytest.mark.parametrize(
    ("config", "changes"),
    [
        ("default", {"epochs": 2}),
        ("paper-small", {"optimizer": "rmsprop", "epoch_decay": 0.9, "shape": {"dropout": 0.3}}),
    ],
)
def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path, digests, config, changes):
    course = small_course("attention", digests, tmp_path, config, **changes)
    fit(*course, tmp_path / "unbroken", device="cpu")
    with pytest.raises(KeyboardInterrupt):
        fit(*course, tmp_path / "resumed", device="cpu", report=interrupt_at(3))
    for other in (digests[1:], {}), (digests, {"learning_rate": 0.02}):
        with pytest.raises(InputError, match="other settings or data"):
            fit(*small_course("attention", other[0], tmp_path, config, **changes | other[1]), tmp_path / "resumed")

    reports = []
    fit(
        *small_course("attention", digests, tmp_path, config, **changes),
        tmp_path / "resumed",
        device="cpu",
        report=reports.append,
    )
    assert reports[0].step == 3
    assert Bundle.open(tmp_path / "resumed").manifest == Bundle.open(tmp_path / "unbroken").manifest  # and its hash
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed", "unbroken"]


def test_a_checkpoint_that_names_fewer_settings_resumes(tmp_path, digests):
    """As those of 0.1 do."""
    course, output = small_course("attention", digests, tmp_path, max_steps=3), tmp_path / "bundle"
    with pytest.raises(KeyboardInterrupt):
        fit(*course, output, report=interrupt_at(2))
    with safe_open(checkpoint_of(output), "pt") as stored:
        facts = json.loads(stored.metadata()["qa-ray"])
    old = course[0].blueprint.recipe.model_dump_json(exclude={"optimizer", "epoch_decay", "bf16", "patience"})
    facts["run"] = f"{old} {course[0].data_fingerprint} 3"
    save_file(load_file(checkpoint_of(output)), tmp_path / "old", metadata={"qa-ray": json.dumps(facts)})
    (tmp_path / "old").replace(checkpoint_of(output))
    reports = []
    fit(*course, output, report=reports.append)
    assert [report.step for report in reports] == [3]


def test_a_run_that_only_gets_worse_stops_early_and_keeps_what_it_began_from(tmp_path, digests):
    shipped = Bundle.open(PRESETS / "default" / "attention")
    changes = {"rank": shipped.manifest.rank, "learning_rate": 0.05, "patience": 1, "adapter_strength": 0.5}
    fit(*small_course("attention", digests, tmp_path, start=shipped, **changes), tmp_path / "more")
    more = Bundle.open(tmp_path / "more")
    assert (more.manifest.metrics["step"], more.manifest.settings["steps"]) == (0, 2)
    assert more.manifest.weights_sha256 == shipped.manifest.weights_sha256


def test_a_paper_network_goes_on_from_a_bundle_with_its_words(tmp_path, digests):
    fit(*small_course("attention", digests, tmp_path, "paper-small"), tmp_path / "first")
    first = Bundle.open(tmp_path / "first")
    fit(*small_course("attention", digests[1:], tmp_path, "paper-small", first, learning_rate=1e-9), tmp_path / "more")
    more = Bundle.open(tmp_path / "more").weights()
    assert all(np.allclose(more[name], weight, atol=1e-3) for name, weight in first.weights().items())


def test_a_run_that_diverges_says_so(tmp_path, digests):
    with pytest.raises(ModelError, match="Lower learning_rate"):
        fit(*small_course("attention", digests, tmp_path, "paper-small", learning_rate=1e20), tmp_path / "bundle")


@pytest.mark.parametrize("header", ["", "3 4\n"], ids=["GloVe", "fastText"])
def test_word_vectors_come_from_a_users_file(tmp_path, digests, header):
    (file := tmp_path / "vectors.txt").write_text(
        f"{header}the 1 0 0 0\nferry 0 2 0 0\nZeppelin 0 0 3 4\n. . . 1 1 1 1\n"
    )
    fit(*small_course("attention", digests, tmp_path, "paper-small", max_steps=1, vectors=str(file)), tmp_path / "b")
    weights = Bundle.open(tmp_path / "b").weights()
    (unseen,) = weights["vectors"][Lexicon.unpack(weights["words"]).ids(["Zeppelin"])]
    assert unseen / unseen.max() == pytest.approx([0, 0, 0.75, 1], abs=0.01)


def test_the_split_is_by_article_and_ignores_the_order(digests):
    one, other = (split("attention", data, digests, 0.3) for data in (digests * 2, digests[::-1]))
    assert set(one.validation) == set(other.validation) != set()
    assert not {digest.text for digest in one.validation} & {digest.text for digest in one.learned_from}


def test_squads_paragraphs_stay_with_their_article(tmp_path):
    asked = [{"question": "What?", "answers": [{"text": "Part", "answer_start": 0}]}]
    data = [
        {"title": t, "paragraphs": [{"context": f"Part {n} of {t}", "qas": asked} for n in range(9)]} for t in "ABC"
    ]
    (tmp_path / "squad.json").write_text(json.dumps({"data": data}))
    kept_aside = split("answers", read_corpus(tmp_path / "squad.json"), [], 0.1).validation
    assert (len(kept_aside), len({digest.text[-1] for digest in kept_aside})) == (9, 1)


def test_signal_medias_lines_are_read_directly(tmp_path):
    line = {"id": "f7", "content": "Rain fell.", "title": "Rain", "media-type": "News", "published": "2029-01-01"}
    assert read_corpus(write_json_lines(tmp_path / "sample.jsonl", [line])) == [
        Digest(id="f7", text="Rain fell.", title="Rain")
    ]


@pytest.mark.parametrize("config", ["default", "paper", "paper-small"])
@pytest.mark.parametrize("task", TASKS)
def test_every_shipped_recipe_and_its_search_is_valid(task, config):
    settings = load_settings(task, config)
    if recipe_from(task, settings, config).network != "word-vectors":
        trials = draw_trials(settings, None, config)
        assert len({recipe_from(task, with_trial(settings, trial), config).model_dump_json() for trial in trials}) >= 6


def test_what_changes_the_meaning_of_the_loss_is_not_searched():
    with pytest.raises(InputError, match="cannot be searched"):
        draw_trials(load_settings("labels", "paper") | {"search": {"shape.output_words": [20, 90]}}, None, "paper")


def test_a_sweep_that_lost_its_workers_keeps_its_progress_and_tries_again(tmp_path):
    def new():
        return Sweep(output=tmp_path / "best", identity="one", trials=[Trial(number=n, settings={}) for n in (1, 2)])

    sweep = new()
    sweep.end(sweep.trials[0], "Training diverged.")
    sweep.end(sweep.trials[1], f"{WorkerError.OPENING} out of memory.")
    with pytest.raises(ModelError, match="out of memory"):
        sweep.conclude()
    assert [trial.status for trial in new().resumed().trials] == ["failed", "waiting"]


def test_the_headline_papers_grid_is_its_recipes_search():
    trials = draw_trials(load_settings("headlines", "paper"), None, "paper")
    assert trials == [{"shape.hidden": h, "batch_size": b} for h in (300, 400, 512) for b in (64, 128)]


def test_a_file_changes_one_setting_of_a_shape_and_that_is_not_searched(tmp_path):
    (file := tmp_path / "recipe.yaml").write_text("extends: paper-small\nshape: {hidden: 8}\nlearning_rate: 1e-3")
    recipe = load_recipe("attention", str(file))
    assert (recipe.shape.hidden, recipe.shape.layers, recipe.learning_rate) == (8, 2, 0.001)
    assert list(load_settings("attention", str(file))["search"]) == ["shape.dropout"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("epoks: 3", "epoks"),
        ("extends: small", "extends must be one of"),
        ("network: qanet", "cannot learn attention"),
        ("tasks: [answers]", "tasks must have attention"),
        ("{extends: paper, shape: {hiden: 3}}", "shape.hiden"),
        ("{extends: paper, shape: 3}", "shape"),
    ],
)
def test_a_wrong_recipe_is_refused(tmp_path, text, cause):
    (tmp_path / "recipe.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_recipe("attention", str(tmp_path / "recipe.yaml"))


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


def test_titles_are_learned_in_sentence_case(ferry):
    assert sentence_case("Ferries Of Port Averly Go Electric", ferry) == "Ferries of Port Averly go electric"
