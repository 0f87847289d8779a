"""What is known of a query, a page and a vote without any model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qa_ray.casing import casing
from qa_ray.mining.pages import Pages
from qa_ray.mining.queries import is_question, normalized
from qa_ray.mining.votes import attended, vote
from qa_ray.passages import SentenceIndex
from qa_ray.privacy import is_personal
from qa_ray.records import Span


@pytest.mark.parametrize(
    "query",
    [
        "What’s the ferry fare",
        "whats wrong with the ferries",
        "how much is a ticket",
        "is the ferry running",
        "can dogs ride the ferry",
        "didn't the council vote",
        "will calloway resign",
        "by how much will fares rise",
        "who won",
        "who builds the ferries",
        "who's the mayor",
        "who pays for the ferries",
        "may i bring a bike",
        "averly ferry what time",
        "averly ferry how many passengers",
    ],
)
def test_questions(query):
    assert is_question(normalized(query), "The WHO wrote. Will Calloway resign over the U.S. grant?")


@pytest.mark.parametrize(
    "query",
    ["ferry fares", "whatsapp outage", "how", "who measles update", "who virus", "will quill net worth", "can opener",
     "may 2029 timetable", "was ist eine fähre", "do it yourself boat", "island ferry", "doctor who cast"],
)  # fmt: skip
def test_other_queries(query):
    assert not is_question(query, "The actor Will Quill took the ferry, the WHO said.")


def test_spellings_of_one_query_are_summed_as_one():
    assert {normalized(q) for q in ("Who’s  MAYOR?", " who's mayor ??", "ｗho's\u00a0may\u200bor")} == {"who's mayor"}


@pytest.mark.parametrize(
    "query",
    [
        "who is ada.quill@mail.example",
        "ada @ mail.example",
        "ada%40mail",
        "ada at mail dot example",
        "ada [at] mail.example",
        "call 555-0142",
        "(555) 010-4477",
        "+44 20 7946 0958",
        "555.010.4477",
        "４１１１ １１１１ １１１１",
        "ssn 078-05-1120",
        "order 99481723",
        "01 99 00 12 34",
        "2019 2020 4477 1234",
        "555\u20130142",
        "555,010,4477",
        "4111,1111,1111,1111",
        "555 -- 010 -- 4477",
        "ada.@mail.example",
        "ada @ gmail",
        "ada quill gmail com",
        "(020) 1999 2000",
        "555 - - 010 - - 4477",
        "ada.quill at mail.org",
    ],
)
def test_personal_data(query):
    assert is_personal(query)


@pytest.mark.parametrize(
    "query",
    [
        "2028-2029 fares",
        "vote on 2029-05-01",
        "1/5/2029 ferry",
        "$84,000,000 plan",
        "route 66 in 2029",
        "@averly",
        "9-2 vote",
        "why is the outlook coming down",
    ],
)
def test_numbers_in_the_news_are_not_personal(query):
    assert not is_personal(query)


@pytest.mark.parametrize(
    "spelling",
    [
        "http://news.example/2029/café-ferry",
        "HTTPS://WWW.News.Example:443/2029/caf%C3%A9-ferry/#comments",
        "news.example/2029/café-ferry?utm_source=x&fbclid=y",
        "https://amp.news.example/amp/2029/café-ferry",
        "https://m.news.example/2029/café-ferry/amp/?amp=1",
        "https://news-example.cdn.ampproject.org/c/s/news.example/2029/café-ferry.amp",
        "https://www.google.com/amp/s/news.example/2029/café-ferry/index.html",
        "/2029/café-ferry/",
        "/2029/café-ferry#/comments",
        "https://news.example/2029/amp/Café-Ferry?xtor=RSS&page=2",
        "17",
        "17.0",
    ],
)
def test_every_spelling_of_a_page_finds_its_article(spelling):
    pages = Pages([(0, "16", "https://news.example/"), (1, "17", "https://news.example/2029/café-ferry")])
    assert pages.find(spelling) == 1


def test_different_pages_stay_apart():
    urls = ["https://a.example/read?id=1", "https://a.example/read?id=2", "https://b.example/read?id=2"]
    pages = Pages((number, None, url) for number, url in enumerate(urls))
    assert [pages.find(f"{url}&utm_medium=x") for url in urls] == [0, 1, 2]
    assert [pages.find(page) for page in ("/read?id=2", "https://a.example/read", "", "http://[")] == [None] * 4


@pytest.mark.parametrize("pattern", ["/s?{}", "/s?source={}", "/#!/story/{}", "/stamp{}", "/s?id={}&utm_source=feed"])
def test_what_tells_two_articles_apart_is_kept(pattern):
    pages = Pages((n, None, f"https://a.example{pattern.format(n)}") for n in (1, 2))
    assert [pages.find(f"http://www.a.example{pattern.format(n)}") for n in (1, 2, 3)] == [1, 2, None]


def test_an_unknown_id_is_not_the_page_without_one():
    pages = Pages([(0, None, "/story"), (1, None, "/story?id=1")])
    assert [pages.find(page) for page in ("/story?x=1", "/story?id=1", "/story?id=2")] == [0, 1, None]


def test_an_articles_address_may_be_a_path_or_its_id():
    pages = Pages([(0, None, "/ferry"), (1, "https://a.example/bees?utm_source=feed", None)])
    assert [pages.find(f"http://a.example/{name}/") for name in ("ferry", "bees")] == [0, 1]


def test_a_query_gets_its_articles_capitals(ferry):
    restored = casing(ferry).restore("will ines calloway's port averly plan help the us city i live in")
    assert restored == "will Inés Calloway's Port Averly plan help the US city I live in"


TEXT = "The crossing falls from 35 minutes to 22 minutes in May."
WHOLE, PART, OTHER = Span(24, 48), Span(24, 34), Span(52, 55)


def test_the_answer_with_most_confidence_in_sum_wins():
    ballots = [[OTHER._replace(score=0.9)], [WHOLE._replace(score=0.5)], [WHOLE._replace(score=0.6)], []]
    won = vote(TEXT, ballots)
    assert won.answer.of(TEXT) == "35 minutes to 22 minutes"
    assert (won.support, won.answerable) == pytest.approx((1.1 / 4, 2.0 / 4))
    assert vote(TEXT, [[], []]).answer is None


def test_a_word_is_attended_if_over_half_the_confidence_covers_it():
    ballots = [[WHOLE._replace(score=0.4)], [PART._replace(score=0.3)], [OTHER._replace(score=0.3)]]
    assert [(word.of(TEXT), round(word.score, 2)) for word in attended(TEXT, ballots)] == [
        ("35", 0.7),
        ("minutes", 0.7),
    ]


@given(st.data())
def test_a_passages_offsets_lead_back_to_the_article(ferry, data):
    index = SentenceIndex(ferry)
    scores = data.draw(st.lists(st.floats(0, 1), min_size=len(index.sentences), max_size=len(index.sentences)))
    passage = index.passage(scores, data.draw(st.integers(1, 200)))
    start = data.draw(st.integers(0, len(passage.text) - 1))
    span = Span(start, data.draw(st.integers(start + 1, len(passage.text))))
    if found := passage.to_article(span):
        assert found.of(ferry) == span.of(passage.text)
        assert passage.from_article(found) == span
    else:
        assert "\n" in span.of(passage.text)
