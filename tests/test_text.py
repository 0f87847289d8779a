import textwrap
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qa_ray.prompts import headline_prompt, lead, prose, question_prompt
from qa_ray.records import Digest, Span
from qa_ray.text import plain, sentences, words

messy_text = st.lists(st.text() | st.sampled_from([". ", "\n", "\r\n\r\n", '"', "U.S. ", "The ", "😀"])).map("".join)


def split(text):
    return [" ".join(sentence.of(text).split()) for sentence in sentences(text)]


def span_of(part, text):
    return Span(text.index(part), text.index(part) + len(part))


@pytest.mark.parametrize(
    "sentence",
    [
        "The U.S. Senate met on Jan. 5 in St. Louis.",
        "Dr. Okafor and Sen. John F. Lake disagreed.",
        "Some fruit, e.g. plums, rose 3.5% in price.",
        "The vote is at 5 p.m. Tuesday in the hall.",
        "U.S. Steel and Acme Inc. said nothing.",
        '"Why now?" she asked.',
        "He met Ms. Smith and Atty. Gen. Bo at 735 W. Mill Road.",
        "Police met Rep. Al Lake, R-Calif. on Monday.",
    ],
)
def test_abbreviations_do_not_end_a_sentence(sentence):
    assert split(f"It rained. {sentence} Nobody came.") == ["It rained.", sentence, "Nobody came."]


@pytest.mark.parametrize("both", [["She left the U.S.", "He stayed."], ["It began at 5 p.m.", "Smith denied it."]])
def test_a_sentence_may_end_with_an_abbreviation(both):
    assert split(" ".join(both)) == both


def test_text_without_full_stops_comes_in_parts():
    assert [len(part.split()) for part in split("on and " * 200)] == [150, 150, 100]


@pytest.mark.parametrize(
    "text",
    [
        "Subscribers fell by a third.",
        "Copyright holders sued.",
        "Getty Images sued a rival.",
        "Updated 2024 rules apply.",
    ],
)
def test_news_is_not_taken_for_page_furniture(text):
    assert prose(text) == sentences(text)


def test_a_heading_on_its_own_line_is_no_part_of_the_next_sentence():
    text = "Bridge reopens\nThe Tolbrook bridge reopened on Friday after two years of repairs."
    assert split(text) == text.splitlines()


@pytest.mark.parametrize("width", [40, 60, 72, 100])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapping_changes_no_sentence(ferry, width, line_end):
    wrapped = "\n".join(textwrap.fill(line, width) for line in ferry.splitlines()).replace("\n", line_end)
    assert split(wrapped) == split(ferry)


def test_paragraphs_may_be_parted_by_one_line_break(ferry):
    text = f"The old ferry Marigold at her berth in Port Averly on Monday evening\n\nA long wait\n\n{ferry}"
    assert split(text.replace("\n\n", "\n")) == split(text)


def test_words_keep_their_inner_marks():
    text = "AT&T's $3.5 anti-bias, 8,000 (U.S.) 12% 2-1."
    assert [word.of(text) for word in words(text)] == ["AT&T's", "$3.5", "anti-bias", "8,000", "U.S.", "12%", "2-1"]


@given(messy_text)
def test_sentences_are_ordered_and_lose_nothing(text):
    found = sentences(text)
    assert all(one.start < one.end <= other.start for one, other in pairwise(found))
    assert "".join("".join(sentence.of(text) for sentence in found).split()) == "".join(text.split())


@given(st.text())
def test_plain_text_cannot_spell_a_special_token(text):
    assert not set(plain(f"</s>＜pad＞［SEP］{text}")) & set("<>[]|")


def test_decomposed_accents_look_the_same_to_a_model():
    assert plain(unicodedata.normalize("NFD", "Inés Muñoz")) == plain("Inés Muñoz") == "Ines Munoz"


def test_the_lead_is_found_past_bylines_and_credits(ferry):
    text = f"By A. Writer\n\nA ferry at the dock in the early morning, seen from the old pier. (AP Photo)\n\n{ferry}"
    assert lead(text).of(text).startswith("The city of Port Averly")
    assert headline_prompt(text) == headline_prompt(ferry)


def test_a_question_prompt_has_the_story_and_what_the_pronoun_points_to(ferry):
    prompt = question_prompt(Digest(text=ferry), span_of("more to keep these boats alive", ferry))
    assert "Port Averly" in prompt.story
    assert "Mayor Inés Calloway" in prompt.text
    assert prompt.answer.of(prompt.text) == "more to keep these boats alive"
