"""What holds for every network of both papers, in each form that their tables have."""

from dataclasses import replace

import numpy as np
import pytest
import torch
import yaml
from courses import SMALL_PAPER, with_queries
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLES, ROOT

from qa_ray import Pipeline
from qa_ray.backends.models import Models, ModelSettings
from qa_ray.backends.papers.lexicon import SPECIAL, Lexicon, forms_of, joined
from qa_ray.evaluation.mining import logged_queries, mined
from qa_ray.formats.corpora import read_corpus
from qa_ray.mining.settings import MiningSettings
from qa_ray.nn.beam_search import beam_search
from qa_ray.nn.layers import RecurrentEncoder, Trilinear
from qa_ray.nn.shapes import END, START
from qa_ray.prompts import question_prompt
from qa_ray.protocols import Question
from qa_ray.records import Digest, Pair
from qa_ray.training.blueprints import draw_up
from qa_ray.training.course import plan_here
from qa_ray.training.fit import fit
from qa_ray.training.lessons.writing import exercises
from qa_ray.training.recipe import changed, load_recipe
from qa_ray.training.split import Split

TABLES = yaml.safe_load((ROOT / "benchmarks" / "papers.yaml").read_bytes())
ROWS = {
    f"{table['task']}: {name}": (table["task"], row.get("settings", {}).get("shape", {}))
    for table in TABLES.values()
    for name, row in table["rows"].items()
    if "longer" not in name
}


def story(text, title, question, answer, label):
    start = text.index(answer)
    pair = Pair(question=question, answer=answer, start=start, end=start + len(answer), label=label)
    return Digest(id=label, text=text, title=title, pairs=(pair,))


FEW = with_queries(
    replace(digest, headline=digest.title)
    for digest in [
        story(
            "The bridge at Tolbrook will close on June 9 for repairs.",
            "Bridge to shut",
            "When will the bridge close?",
            "June 9",
            "bridge closing date",
        ),
        story(
            "After a long and wet night, keepers in Marrow counted forty hives that were lost to the flood.",
            "Flood takes hives",
            "How many hives were lost?",
            "forty",
            "hives lost",
        ),
        story(
            "The cup went to Redcliff United. Few had expected it.",
            "Underdogs lift cup",
            "Who won the cup?",
            "Redcliff United",
            "cup winner",
        ),
    ]
)


def overfit(task, shape, folder, steps=130):
    changes = changed(SMALL_PAPER, {"shape": shape, "epochs": steps, "batch_size": 16, "patience": None})
    changes["validate_every"] = steps
    articles = Split([], FEW * 2, FEW, "few")  # twice, since a word that occurs once stays unknown
    course, examples = plan_here(draw_up(load_recipe(task, "paper-small", **changes), None, FEW * 2, folder), articles)
    fit(course, examples, folder / task)
    return course, examples, Models(ModelSettings(models=folder / task))


def outputs(task, models, digests):
    """For each digest, what the network likes best and how much."""
    if task == "attention":
        best = [
            max(found.words, key=lambda w: w.score)
            for found in models.attention_mapper().map([d.text for d in digests])
        ]
    elif task == "answers":
        best = [found[0] for found in models.reader().read([Question(d.pairs[0].question, d.text) for d in digests])]
    else:
        prompts = [next(exercises(digest, [task]))[0] for digest in digests]
        return [drafts[0] for drafts in models.generator(task).generate(prompts, 3)]
    return [(span.of(digest.text), span.score) for digest, span in zip(digests, best, strict=True)]


@pytest.mark.parametrize(("task", "shape"), ROWS.values(), ids=ROWS)
def test_it_overfits_reloads_and_ignores_its_batch(tmp_path, task, shape):
    course, examples, models = overfit(task, shape, tmp_path)
    together = outputs(task, models, FEW)
    alone = [outputs(task, models, [digest])[0] for digest in FEW]
    assert [text for text, _ in together] == [text for text, _ in alone]
    assert [score for _, score in together] == pytest.approx([score for _, score in alone], abs=1e-4)

    wanted = [
        {"questions": d.pairs[0].question, "labels": d.pairs[0].label, "headlines": d.title}.get(
            task, d.pairs[0].answer
        )
        for d in FEW
    ]
    if shape.get("cell") == "window":  # which never sees the article
        assert together[0][0] == together[1][0] == together[2][0] in wanted
    elif task == "attention":
        assert all(word in answer.split() for (word, _), answer in zip(together, wanted, strict=True))
    else:
        assert [text for text, _ in together] == wanted

    network, batch = course.blueprint.network().eval(), course.blueprint.lesson().batch(list(examples.values()))
    # oneDNN's LSTM refuses bf16 on a CPU that lacks it, where torch's own still runs.
    with torch.backends.mkldnn.flags(bool(torch.cpu.get_capabilities().get("avx512_bf16")), allow_tf32=None):
        with torch.autocast("cpu", torch.bfloat16):
            rough = network(**batch)
        rough.backward()
    assert rough.item() == pytest.approx(network(**batch).item(), rel=0.05)
    assert all(weight.grad is None or weight.grad.isfinite().all() for weight in network.parameters())


def test_they_fit_every_stage_together(tmp_path, articles):
    for task in ("attention", "questions", "labels", "answers", "headlines"):
        overfit(task, {}, tmp_path)
    pipeline = Pipeline.load(models=tmp_path)
    learned = pipeline.summarize(FEW[0].text + " The council said that the work on the bridge would be done in a week.")
    assert learned.error is None
    odd = "It said: <s> <end> \N{GRINNING FACE} and then the rest of the people who were there went to their homes."
    for digest in pipeline.summarize_many([*articles, odd, articles[0].text * 12], attention=True):
        assert digest.error is None
        assert all(pair.span.of(digest.text) == pair.answer for pair in digest.pairs)
        assert all(0 <= word.score <= 1 for word in digest.attention)

    stories = read_corpus(EXAMPLES / "articles.jsonl")
    asked = logged_queries(EXAMPLES / "queries.csv", stories, MiningSettings())
    digests = mined(Models(ModelSettings(models=tmp_path)), stories, asked, MiningSettings(least_score=0))
    assert all(digest.error is None and digest.pairs for digest in digests)


def test_copying_writes_a_word_that_was_never_seen(tmp_path):
    names = [f"{a}{b}{c}" for a in ("Bar", "Kel", "Tor", "Vin") for b in "aeiou" for c in ("mont", "wick", "dale")]
    stories = [story(f"Rain closed {n} at noon.", None, f"When did rain close {n}?", "noon", "rain") for n in names]
    recipe = load_recipe("questions", "paper-small", **SMALL_PAPER, epochs=10, batch_size=16, vocabulary=9)
    articles = Split([], stories[2:], stories[1:2], "names")
    fit(*plan_here(draw_up(recipe, None, articles.training, tmp_path), articles), tmp_path / "bundle")
    generator = Models(ModelSettings(models=tmp_path / "bundle")).generator("questions")
    ((best, *_),) = generator.generate([question_prompt(stories[0], stories[0].pairs[0].span)], 3)
    assert best.text == "When did rain close Baramont?"


def chain(seed, batch, words=8):
    """Log probabilities of a token, given its row and the token before."""
    chances = torch.randn(batch, words, words, generator=torch.Generator().manual_seed(seed)).log_softmax(-1)
    return chances, lambda last, _: chances[torch.arange(batch)[:, None], last]


@settings(max_examples=40)
@given(st.integers(0, 10_000))
def test_a_beam_of_one_is_greedy(seed):
    chances, advance = chain(seed, 3)
    found, _ = beam_search(advance, 3, 1, 6, torch.device("cpu"))
    for row, tokens in enumerate(found[:, 0].tolist()):
        greedy = [START]
        while greedy[-1] != END:
            greedy.append(int(chances[row, greedy[-1]].argmax()) if len(greedy) <= 6 else END)
        assert tokens[: len(greedy) - 1] == greedy[1:]


@settings(max_examples=40)
@given(st.integers(0, 10_000))
def test_beams_are_distinct_ranked_and_scored_by_their_mean(seed):
    chances, advance = chain(seed, 2)
    found, scores = beam_search(advance, 2, 4, 6, torch.device("cpu"))
    for row in range(2):
        beams = [[START, *tokens[: tokens.index(END) + 1]] for tokens in found[row].tolist()]
        means = [chances[row, beam[:-1], beam[1:]].mean().item() for beam in beams]
        assert scores[row].tolist() == pytest.approx(sorted(means, reverse=True), abs=1e-5)
        assert len(set(map(tuple, beams))) == 4


def test_the_encoder_is_torchs_own_bilstm_on_each_unpadded_row():
    ours, theirs = RecurrentEncoder("lstm", 3, 4, 1, True, 0), torch.nn.LSTM(3, 4, bidirectional=True)
    backwards = {f"{name}_reverse": weight for name, weight in ours.backwards[0].state_dict().items()}
    theirs.load_state_dict(ours.onwards[0].state_dict() | backwards)
    rows, lengths = torch.randn(3, 5, 3), torch.tensor([5, 1, 3])
    states, finals = ours(rows, torch.arange(5) < lengths[:, None])
    for row, length in enumerate(lengths):
        wanted, (last, _) = theirs(rows[row, :length])
        assert torch.allclose(states[row, :length], wanted, atol=1e-5)
        assert torch.allclose(finals[0, row], last.flatten(), atol=1e-5)


def test_the_similarity_is_the_papers_formula():
    similarity, (a, b) = Trilinear(4), torch.randn(2, 1, 3, 4)
    w = torch.cat([similarity.left.weight[0], similarity.right.weight[0], similarity.product])
    assert torch.allclose(similarity(a, b)[0, 1, 2], w @ torch.cat([a[0, 1], b[0, 2], a[0, 1] * b[0, 2]]), atol=1e-5)


@given(st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from(" .'s<>\n"), max_size=60))
def test_any_text_gives_each_word_its_own_tokens_and_no_special_one(text):
    tokenized, forms = Lexicon(SPECIAL).read(text)
    assert all(form and form not in SPECIAL and "\n" not in form for form in forms)
    assert np.all(tokenized.first <= tokenized.last)
    assert np.all(tokenized.last[:-1] < tokenized.first[1:])


def test_tokens_join_up_again():
    sentence = 'Why did Tolbrook\'s "U.S. bridge" (built for $3.5 million) close, and when?'
    assert joined(forms_of(sentence)) == sentence
