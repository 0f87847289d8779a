"""The sizes and variants of the papers' networks. Each row of their tables is one such setting."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator

PAD, UNKNOWN, START, END, SEPARATOR = SPECIAL_IDS = range(5)
TAG_COUNT = 64
CHARACTER_COUNT = 128


class Shape(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    tuned_words: NonNegativeInt  # the commonest, whose vectors train; the rest keep theirs
    dropout: float = Field(ge=0, lt=1)


class MapShape(Shape):
    pos_tags: bool
    layers: NonNegativeInt  # of the BiLSTM; none is Table 6's "MLP-only"
    hidden: PositiveInt  # in each direction
    self_attention: bool
    output_hidden: PositiveInt


class Seq2SeqShape(Shape):
    cell: Literal["lstm", "gru", "rnn", "window"]  # the last is the headline paper's feed-forward baseline
    layers: PositiveInt
    hidden: PositiveInt
    encoder_hidden: PositiveInt | None = None  # in each direction; `hidden` by default
    bidirectional: bool
    attention: Literal["none", "luong", "chopra"]
    copying: bool
    answer_position: bool
    pos_tags: bool
    output_words: PositiveInt  # the generation vocabulary
    longest_input: PositiveInt
    longest_output: PositiveInt
    beam_width: PositiveInt

    @model_validator(mode="after")
    def _window_has_no_encoder(self) -> Self:
        if self.cell == "window" and (self.attention != "none" or self.copying):
            raise ValueError("a window has no encoder, so it cannot attend or copy")
        return self


class QANetShape(Shape):
    character_size: PositiveInt
    hidden: PositiveInt
    heads: PositiveInt
    embedding_convolutions: PositiveInt
    model_blocks: PositiveInt
    model_convolutions: PositiveInt

    @model_validator(mode="after")
    def _heads_share_hidden(self) -> Self:
        if self.hidden % (2 * self.heads):
            raise ValueError("hidden must be a multiple of twice the heads")
        return self


SHAPES: dict[str, type[Shape]] = {"attention-map": MapShape, "seq2seq": Seq2SeqShape, "qanet": QANetShape}
