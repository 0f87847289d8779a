"""The settings of one mining run."""

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt

from qa_ray import limits
from qa_ray.configs import read_config, validated
from qa_ray.passages import PASSAGE_WORDS


class MiningSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    keep_personal_data: bool = False
    article_words: tuple[NonNegativeInt, PositiveInt] | None = None  # fewest and most
    longest_question: PositiveInt = 25  # words
    least_impressions: NonNegativeInt = 0  # of a query, summed over its rows
    least_questions: PositiveInt = 1  # in a cluster
    least_clusters: PositiveInt = 1  # of an article
    most_clusters: int = Field(default=limits.PAIRS, ge=1, le=limits.PAIRS)  # read, for each article
    same_intent: float | None = Field(default=None, gt=0, le=1)  # by default the embedder's own, raised for a dense log
    voters: PositiveInt = 5  # paraphrases read, for each cluster
    passage_words: PositiveInt = PASSAGE_WORDS
    least_score: float = Field(default=0.5, ge=0, le=1)


SHIPPED = {
    "default": MiningSettings(),
    "paper": MiningSettings(
        article_words=(50, 500), longest_question=20, least_impressions=5, least_questions=3, least_clusters=5
    ),
}
SHIPPED["paper-small"] = SHIPPED["paper"]


def load_settings(config: str) -> MiningSettings:
    return SHIPPED[config] if config in SHIPPED else validated(MiningSettings, read_config(config, SHIPPED), config)
