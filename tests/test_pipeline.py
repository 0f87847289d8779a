"""The Python interface, on the shipped models."""

import random
import textwrap
import unicodedata
from dataclasses import replace
from itertools import combinations, count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qa_ray import Article, InputError
from qa_ray.backends.models import Models, ModelSettings
from qa_ray.backends.proposer import SpanProposer
from qa_ray.grounding import Vocabulary
from qa_ray.protocols import Prompt
from qa_ray.text import plain, word_f1, words


def assert_well_formed(digest):
    assert digest.error is None
    assert len(digest.pairs) == 5 or digest.notes
    assert digest.headline or digest.notes
    assert [pair.score for pair in digest.pairs] == sorted((pair.score for pair in digest.pairs), reverse=True)
    source = Vocabulary(digest.text)
    assert not source.inventions(digest.headline or "", "headlines")
    for pair in digest.pairs:
        assert digest.text[pair.start : pair.end] == pair.answer
        assert pair.answer in pair.snippet
        assert pair.snippet in digest.text
        assert pair.question.endswith("?")
        assert pair.label
        assert 0 <= pair.score <= 1
        assert not source.inventions(pair.question, "questions") + source.inventions(pair.label, "labels")


def wording(digest):
    return [plain(digest.headline), *(plain(f"{p.question} {p.answer} {p.label} {p.score}") for p in digest.pairs)]


def dull_sentences(chance):
    who = ["The clerk", "A member", "The chair", "One visitor", "The secretary", "Another speaker"]
    did = ["looked over", "talked about", "went back to", "made a note of", "thought about"]
    what = ["the agenda", "the minutes", "the seating", "the usual business", "the papers"]
    how = ["for a while", "as usual", "once again", "without much comment", "and then moved on"]
    while True:
        yield " ".join(map(chance.choice, (who, did, what, how)))


def test_examples_get_full_digests(digests):
    for digest in digests:
        assert_well_formed(digest)
        assert len(digest.pairs) >= 4
        assert digest.headline not in (None, digest.title)


def test_the_digest_is_about_the_story(digests):
    ferry, library, *_ = digests
    assert "ferries" in ferry.headline
    assert "fees" in library.headline
    assert any("March 1" in pair.answer and pair.question.startswith("When") for pair in library.pairs)


def test_the_attention_map_covers_every_word_and_only_on_request(pipeline, digests):
    digest = digests[0]
    assert [word[:2] for word in digest.attention] == [word[:2] for word in words(digest.text)]
    assert all(0 <= word.score <= 1 for word in digest.attention)
    assert "attention" not in pipeline.summarize(digest.text).to_dict()


def test_a_digest_does_not_depend_on_its_batch(pipeline, articles, digests):
    assert list(pipeline.summarize_many(articles[::-1] * 2, attention=True)) == digests[::-1] * 2


def test_a_group_of_prompts_gets_the_same_drafts_beside_others_and_on_any_cores(ferry):
    one, three = (Models(ModelSettings(threads=threads)).generator("labels") for threads in (1, 3))
    lengths = (*range(1, 30, 3), 45, 120)
    prompts = [Prompt("labels", " ".join(ferry.split()[:length]), group=n % 3) for n, length in enumerate(lengths)]
    together = three.generate(prompts, 3)
    assert [together[group::3] for group in range(3)] == [one.generate(prompts[group::3], 3) for group in range(3)]


def test_the_headline_does_not_depend_on_the_title(pipeline, articles, digests):
    assert pipeline.summarize(replace(articles[1], title="Aliens land")).headline == digests[1].headline


def test_summarize_many_is_lazy(pipeline):
    endless = (Article(id=str(number), text="Too short.") for number in count())
    assert [digest.id for digest in islice(pipeline.summarize_many(endless), 3)] == ["0", "1", "2"]


def test_a_fact_in_the_last_paragraph_of_5000_words_is_chosen(pipeline):
    filler = "\n\n".join(f"{sentence}." for sentence in islice(dull_sentences(random.Random(0)), 560))
    fact = "The council will close the Tolbrook bridge on June 9 because inspectors found cracks in its main cable."
    text = f"The Tolbrook town council held its regular monthly meeting in the town hall.\n\n{filler}\n\n{fact}"
    assert len(text.split()) > 5000
    digest = pipeline.summarize(text)
    assert_well_formed(digest)
    assert fact in [pair.snippet for pair in digest.pairs]


def test_the_end_of_a_600_word_sentence_is_read(pipeline):
    clauses = ", and ".join(clause.lower() for clause in islice(dull_sentences(random.Random(0)), 62))
    text = f"At the Tolbrook council {clauses}, and the mayor announced that the new bridge will cost $48 million."
    assert len(text.split()) > 600
    digest = pipeline.summarize(text)
    assert_well_formed(digest)
    assert any("$48 million" in pair.answer for pair in digest.pairs)


def test_offsets_name_the_right_mention(pipeline):
    text = (
        "🎉 Crowds cheered Zoë Marchetti at the “Bread & Roses” fair in Tolbrook on Sunday. 🎉\n\n"
        "Zoë Marchetti had arrived\nearly. The fair’s baking prize was won by Zoë Marchetti, who took home $5,000."
    )
    digest = pipeline.summarize(text, pairs=10)
    assert_well_formed(digest)
    winners = [pair for pair in digest.pairs if "Marchetti" in pair.answer and "prize" in pair.question]
    assert [pair.start for pair in winners] == [text.rindex("Zoë")]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n".join(textwrap.fill(line, 60) for line in text.splitlines()),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace('"We', "“We").replace(',"', ",”"),
    ],
    ids=["crlf", "wrapped", "decomposed", "curly"],
)
def test_the_way_a_text_was_saved_changes_nothing(pipeline, ferry, digests, resave):
    digest = pipeline.summarize(resave(ferry))
    assert_well_formed(digest)
    assert wording(digest) == wording(digests[0])


def test_special_tokens_neither_leak_nor_stop_the_reading(pipeline, ferry):
    tokens = ["</s>", "<pad>", "<hl>", "|", "</script>", "[SEP]", "<extra_id_0>", "[story]"]
    digest = pipeline.summarize(ferry.replace("will replace", f"will {' '.join(tokens)} replace"))
    assert_well_formed(digest)
    assert len(digest.pairs) >= 4
    written = " ".join([digest.headline or "", *(pair.question + pair.label for pair in digest.pairs)])
    assert not set(written) & set("<>|[]")


def test_too_few_pairs_come_with_the_reason(pipeline, articles):
    digest = pipeline.summarize(articles[1], pairs=50)
    assert 5 < len(digest.pairs) < 50
    assert digest.notes[0].startswith(f"{len(digest.pairs)} of 50 pairs: ")


def test_a_repeated_paragraph_gives_no_repeated_pair(pipeline, articles):
    digest = pipeline.summarize("\n\n".join([articles[2].text] * 3), pairs=12)
    assert len(digest.pairs) > 3
    for one, other in combinations(digest.pairs, 2):
        assert one.question != other.question
        assert word_f1(one.answer, other.answer) < 0.5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Hello there.", "too short"),
        ("Die Stadt will ihre drei alten Fähren bis zum Jahr 2031 durch elektrische Schiffe ersetzen.", "German"),
        ("La ciudad va a reemplazar sus tres barcos a partir de enero, según dijo la alcaldesa.", "Spanish"),
        ("市议会周二投票决定，将在二零三一年之前用电动渡轮取代三艘柴油渡轮。", "Chinese"),
        ("12 34 56 78 90 11 22 33 44 55 66", "English"),
        ("qwfp zxcv arst neio jluy mnbv gkhd wxyz plok", "English"),
    ],
)
def test_unreadable_text_gets_a_note_and_nothing_else(pipeline, text, cause):
    digest = pipeline.summarize(text)
    assert (digest.pairs, digest.headline) == ((), None)
    assert cause in digest.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \n", "empty"), ("\0\1\2" * 50, "binary"), ("word " * 50_001, "250,000"), ("a \udce9", "UTF-8"), (7, "string")],
    ids=["empty", "binary", "long", "undecodable", "number"],
)
def test_a_bad_article_fails_alone(pipeline, articles, digests, text, cause):
    with pytest.raises(InputError, match=cause):
        pipeline.summarize(text)
    bad, good = pipeline.summarize_many([Article(id="bad", text=text), articles[3]], attention=True)
    assert bad.to_dict() == {"id": "bad", "error": bad.error}
    assert good == digests[3]


def test_a_fault_inside_a_model_fails_one_article(pipeline, articles, digests, monkeypatch):
    real = SpanProposer._map
    monkeypatch.setattr(SpanProposer, "_map", lambda self, text: 1 / 0 if "bee" in text else real(self, text))
    library, bees, cup = pipeline.summarize_many(articles[1:], attention=True)
    assert (library, cup) == (digests[1], digests[3])
    assert "ZeroDivisionError" in bees.error


@pytest.mark.parametrize("pairs", [0, 51, 2.5, True, "5"])
def test_a_wrong_number_of_pairs_is_refused(pipeline, pairs):
    with pytest.raises(InputError, match="50"):
        pipeline.summarize("Anything.", pairs=pairs)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 600), st.text(st.characters(exclude_categories=["Cs", "Cc"]))), max_size=4))
def test_any_unicode_leaves_answers_verbatim(pipeline, articles, insertions):
    text = articles[3].text
    for position, inserted in insertions:
        text = text[:position] + inserted + text[position:]
    assert_well_formed(pipeline.summarize(text))
