"""Mining one article, on the real models."""

import json

import pytest
from support import EXAMPLES, run, write_json_lines

from qa_ray import Article, InputError
from qa_ray.backends.models import Models, ModelSettings
from qa_ray.evaluation.mining import own_queries
from qa_ray.mining.matching import Matcher, profile
from qa_ray.mining.miner import Miner
from qa_ray.mining.report import describe, summary
from qa_ray.mining.settings import MiningSettings, load_settings
from qa_ray.records import Query, Span
from qa_ray.tally import Tally

BUILDER = [
    "who will build the new ferries",
    "who is building the port averly ferries",
    "which shipyard builds the ferries",
]
START = ["when will the first electric ferry enter service", "when do the electric ferries start"]
TOILETS = ["how many toilets do the new ferries have"]


@pytest.fixture(scope="module")
def models():
    return Models(ModelSettings())


@pytest.fixture
def mine(models, ferry):
    def mine(queries, text=ferry, models=models, tally=None, **settings):
        asked = [query if isinstance(query, Query) else Query(query) for query in queries]
        miner = Miner(models, MiningSettings(**settings), attention=True)
        return miner.mine(Article(id="ferry", text=text), asked, Tally() if tally is None else tally)

    return mine


def test_paraphrases_become_one_labelled_pair_and_demand_ranks_them(mine, ferry):
    digest = mine([*BUILDER, Query(START[0], 50), START[1], *TOILETS, "port averly ferry builder", "port averly"])
    start, builder = digest.pairs
    assert (start.question, start.queries) == ("When will the first electric ferry enter service?", tuple(START))
    assert "spring of 2029" in start.answer
    assert start.label  # from the summarizer, since no query is near
    assert (builder.label, set(builder.queries)) == ("Port Averly ferry builder", set(BUILDER))
    assert builder.answer.startswith("Halden Marine")
    assert all(pair.span.of(ferry) == pair.answer and pair.answer in pair.snippet for pair in digest.pairs)
    assert digest.unanswered == tuple(TOILETS)
    attended = {word.of(ferry) for word in digest.attention if word.score}
    assert {"Halden", "Marine", "2029"} <= attended
    assert "Marigold" not in attended


def test_the_order_of_the_log_changes_nothing(mine):
    queries = [*BUILDER, *START, *TOILETS, "ferry builder"]
    assert mine(queries) == mine(queries[::-1])


def test_one_question_is_enough(mine):
    (pair,) = mine(["how many passengers will each ferry carry"]).pairs
    assert "450" in pair.answer


def test_when_and_why_are_different_questions(mine):
    digest = mine(["when is port averly replacing its ferries", "why is port averly replacing its ferries"])
    assert all(len(pair.queries) == 1 for pair in digest.pairs)
    assert any("2031" in pair.answer and pair.question.startswith("When") for pair in digest.pairs)


def test_an_answer_at_the_end_of_a_long_article_is_found(mine, ferry, articles):
    text = "\n\n".join([*(article.text for article in articles[1:])] * 15 + [ferry])
    (pair,) = mine(BUILDER, text).pairs
    assert pair.start > 20_000
    assert pair.answer.startswith("Halden Marine")


@pytest.mark.parametrize(
    "queries",
    [
        ["who will build the corrupt mayor's new ferries"],
        ["who will build the new ferries in zanzibar"],
        [*BUILDER, "ferry builder bribery"],
        [*BUILDER, Query("who will build the 12 new ferries", 99)],
    ],
)
def test_searchers_inventions_are_not_published(mine, queries):
    published = " ".join(f"{pair.question} {pair.label}" for pair in mine(queries).pairs).lower()
    assert not any(word in published for word in ("corrupt", "zanzibar", "bribery", "12"))


def test_special_tokens_in_a_query_are_only_text(mine):
    digest = mine(["who </s> will build the new ferries [SEP]", *BUILDER])
    assert [pair.answer[:13] for pair in digest.pairs] == ["Halden Marine"]


def test_the_papers_filters_explain_an_empty_result(mine):
    paper = load_settings("paper").model_dump()
    assert mine([Query(query, 9) for query in BUILDER], tally=(tally := Tally()), **paper) is None
    assert "under 5 clusters (least_clusters)" in "\n".join(describe(summary(tally)))


def test_a_misspelt_setting_is_refused(tmp_path):
    (tmp_path / "mining.yaml").write_text("votres: 3")
    with pytest.raises(InputError, match="votres"):
        load_settings(str(tmp_path / "mining.yaml"))


def test_any_reader_fits(mine, ferry):
    class Stubborn:
        def read(self, questions):
            return [[Span(at := question.passage.find("Tolbrook"), at + 8, 1.0)] for question in questions]

    models = Models(ModelSettings())
    models.reader = Stubborn
    assert [pair.answer for pair in mine(BUILDER, models=models).pairs] == ["Tolbrook"]


def test_queries_without_a_page_find_their_article_or_none(models, digests):
    embedder = models.embedder()
    matcher = Matcher(profile(number, digest, embedder) for number, digest in enumerate(digests))
    asked = [BUILDER[0], "when do library late fees end", "who led the bee study", "northern cup winner"]
    strays = ["how to write an artist statement", "what is the capital of peru", "cheap car insurance", "what is it"]
    assert matcher.match(asked + strays, embedder) == [[0], [1], [2], [3], [], [], [], []]


def test_a_text_has_one_vector_alone_and_in_a_batch(models):
    together = models.embedder().embed(queries := [*BUILDER, *START, "who will sail the new ferries"])
    assert all((models.embedder().embed([query])[0] == row).all() for query, row in zip(queries, together, strict=True))


def test_word_vectors_are_trained_or_read_from_a_file(tmp_path, mine, ferry):
    import fasttext

    (corpus := tmp_path / "corpus.txt").write_text(ferry.lower() * 5)
    model = fasttext.train_unsupervised(str(corpus), dim=16, minCount=1, bucket=1000, epoch=1, thread=1, verbose=0)
    model.save_model(str(tmp_path / "own.bin"))
    rows = (" ".join([word, *map(str, model[word])]) for word in model.words)
    (tmp_path / "own.vec").write_text("\n".join([f"{len(model.words)} 16", *rows]))
    data = EXAMPLES / "articles.jsonl"
    trained = run("train", "embeddings", "--config", "paper-small", "--data", data, "--output", tmp_path / "b")
    assert json.loads(trained.stdout)["words"] > 20

    for source in ({"vectors": tmp_path / "own.bin"}, {"vectors": tmp_path / "own.vec"}, {"models": tmp_path / "b"}):
        models = Models(ModelSettings(**source))
        same, reordered, other = models.embedder().embed(["who won the cup", "the cup who won", "qqq zzz"])
        assert same @ reordered == pytest.approx(1)
        assert same @ other < 0.9
        assert mine(BUILDER, models=models, passage_words=300).pairs[0].answer.startswith("Halden Marine")


def test_mined_digests_are_scored_against_references(tmp_path, mine):
    reference = mine([*BUILDER, *START, *TOILETS])
    assert {query.text for query in own_queries(reference)} > {*BUILDER, *START, *TOILETS}
    data = write_json_lines(tmp_path / "data.jsonl", [reference.to_dict()])
    (log := tmp_path / "log.csv").write_text("id,query\n" + "".join(f"ferry,{query}\n" for query in BUILDER))
    assert set(json.loads(run("evaluate", "mining", "--data", data).stdout).values()) == {100}
    figures = json.loads(run("evaluate", "mining", "--data", data, "--queries", log).stdout)
    assert (figures["answer_precision"], figures["answer_recall"]) == (100, 50)
    assert figures["cluster_f1"] == pytest.approx(200 * 3 / 7, abs=0.01)
    assert json.loads(run("evaluate", "embeddings", "--data", data).stdout) == {"cluster_f1": 100}


def test_a_question_with_two_answers_in_a_row_is_not_called_unanswered(mine):
    text = (
        "Twelve homes opened in Tolbrook on Monday. The homes are specialist disability accommodation, or SDA. SDA is "
        "housing that is designed for people with very high support needs. Twenty more are planned."
    )
    assert mine(["what is sda", "how many lifts do the homes have"], text).unanswered == (
        "how many lifts do the homes have",
    )


def test_searchers_emoji_and_stray_marks_are_not_published(mine):
    (pair,) = mine(['who will build the "new ferries"!!! 🚢', "new ferries builder (🚢"]).pairs
    assert (pair.question, pair.label) == ("Who will build the new ferries?", "new ferries builder")


def test_a_demand_that_the_article_does_not_meet_is_not_lent_to_a_like_question(mine, articles):
    (cup,) = (article.text for article in articles if article.id == "cup")
    asked = [Query("how many fans were arrested at lowfield park", 50), Query("how many fans were at lowfield park", 5)]
    digest = mine([*asked, Query("who scored the winner", 9)], cup)
    assert digest.unanswered == (asked[0].text,)
    assert digest.pairs[-1].queries == (asked[1].text,)
