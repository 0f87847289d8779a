"""Datelines, bylines, captions and links never become answers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qa_ray.furniture import is_in_story, story_parts
from qa_ray.records import Span
from qa_ray.text import words

STORY = "Work on the new pier began on Monday."


def told(text):
    return [word.of(text) for word in words(text) if is_in_story(text, word)]


@pytest.mark.parametrize(
    "before",
    [
        "TOLBROOK (Reuters) - ",
        "PORT ANNER, N.H. (AP) — ",
        "TOLBROOK/ANNER, June 9 (Coast Wire) -- ",
        "TOLBROOK—",
        "TOLBROOK: ",
        "Port Anner (CNN) ",
        "(Coast Wire) – ",
        "Tolbrook, Norway — ",
        "June 9, 2031 -- ",
        "By Ada Marr TOLBROOK (AP) — ",
        "By Ada Marr\n",
        "By Ada Marr and Jon de Witt, Staff Writers.\n\n",
        "By Ada Marr, transport correspondent\n\n",
        "Published June 9, 2031 at 9:30 a.m.\n\n",
        "FILE - A crane stands on the quay. It is 40 years old.\n\n",
        "A crane stands on the quay. Photograph: Ada Marr/Coast Wire\n\n",
        "A crane stands on the quay. (AP Photo/Ada Marr)\n\n",
        "READ MORE: Gulls are back. Are 300 too many?\n\n",
        "Also read | Gulls are back on the quay.\n\n",
        "(Reporting by Ada Marr; Editing by Jon Witt.)\n\n",
        "Reporting by Ada Marr in Tolbrook and Jon de Witt.\n\n",
        "MONDAY, June 9, 2031 (Coast Wire) -- ",
        "SA\u0303O TOME\u0301 (Coast Wire) - ",
        "By Zoe\u0308 Marr\n\n",
        "Follow her on Mastodon: @ada.\n\n",
        "You can reach him at jon@news.example.\n\n",
        "Cover image: A crane stands on the quay.\n\n",
        "A crane stands on the quay. Ada Marr Getty Images\n\n",
    ],
)
def test_furniture_is_no_part_of_the_story(before):
    assert told(before + STORY) == STORY.rstrip(".").split()


def test_a_closing_link_is_no_part_of_its_sentence():
    assert told("Work began on… Read more at the Post") == ["Work", "began", "on"]


@pytest.mark.parametrize(
    "text",
    [
        "By Monday Ada Marr had left the town.",
        "By Christmas Eve, 40 ships had sunk.",
        "Ada Marr — once a pilot — now runs the port.",
        "Sen. Ada Marr (D-Mass.) wants a pier.",
        "Tolbrook Rail (TBR) lost money.",
        "NATO-led crews cleared the port.",
        "More than 40 ships sank.",
        "Related charges were dropped.",
        "Photographs of the pier sold well.",
        "Reporting by the Post showed that the pier was unsafe.",
        "Reporting by Ada Marr showed that the pier was unsafe.",
        "Updated figures will be released at 4:30 on Friday.",
        "“Sign up before June,” the mayor urged.",
        "The opinions expressed at the meeting were mixed.",
        "The port was sued by Getty Images.",
        "TBR — the port's railway — lost money.",
    ],
)
def test_news_that_looks_like_furniture_is_kept(text):
    assert len(told(text)) == len(words(text))


@given(st.lists(st.sampled_from(["OSLO", " (AP)", " — ", "By ", "\n\n", ". ", "…Read more"]) | st.text(max_size=9)))
def test_a_story_part_lies_within_the_text(pieces):
    text = "".join(pieces)
    for sentence, part in story_parts(text).items():
        assert sentence.start <= part.start
        assert part.end <= sentence.end <= len(text)


def test_no_answer_is_furniture(pipeline, articles):
    opening = "By Ada Marr, Staff Writer.\n\nFILE - Jon Witt paid $9 million in 2019.\n\nPORT ANNER, Norway (AP) — "
    text = f"{opening}{articles[1].text}\n\nRead more: Mayor Lena Voss quits after 12 years."
    digest = pipeline.summarize(text, pairs=20)
    assert digest.pairs
    for pair in digest.pairs:
        assert Span(len(opening), len(opening) + len(articles[1].text)).overlaps(pair.span)
        assert pair.start >= len(opening)
