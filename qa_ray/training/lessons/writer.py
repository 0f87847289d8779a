"""How to write a question, a label and a headline."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from qa_ray.backends.writer import LONGEST_OUTPUT, WriterInputs
from qa_ray.grounding import Vocabulary
from qa_ray.nn.pretrained import IGNORED
from qa_ray.prompts import headline_prompt, label_prompt, question_prompt
from qa_ray.protocols import Prompt
from qa_ray.records import Digest
from qa_ray.terms import terms
from qa_ray.text import plain
from qa_ray.training.examples import Batch, Example, inputs, padded

# Titles that tease, ask or name a column, where a digest's headline should state the news.
_NOT_A_STATEMENT = re.compile(r"[?!:|]|\s-+\s|\w{3}\. [A-Z]|^(?:why|how|what|here|the)\b", re.IGNORECASE)


class WriterLesson:
    def __init__(self, base: Path) -> None:
        self._inputs = WriterInputs(base)

    def examples(self, digest: Digest) -> Iterator[Example]:
        for prompt, target in _prompts(digest):
            faithful = not Vocabulary(f"{prompt.story} {prompt.text}").inventions(target, prompt.task)
            if prompt.task == "headlines":
                faithful = faithful and not _NOT_A_STATEMENT.search(plain(target))
            if len(written := self._inputs.target(target)) <= LONGEST_OUTPUT:
                yield Example(prompt.task, self._inputs.source(prompt, faithful).ids, written, loose=not faithful)

    def batch(self, examples: Sequence[Example]) -> Batch:
        return inputs(examples) | {"targets": padded((example.target for example in examples), IGNORED)}


def _prompts(digest: Digest) -> Iterator[tuple[Prompt, str]]:
    chance = random.Random(digest.text)
    for pair in digest.pairs:
        # Users may give no title, so half of the questions are learned without one.
        shown = digest if chance.random() < 0.5 else replace(digest, title=None)
        yield question_prompt(shown, pair.span), pair.question
        if pair.label:
            yield label_prompt(pair.question), pair.label
    if headline := digest.headline or digest.title:
        prompt = headline_prompt(digest.text)
        if headline.lower() not in prompt.text.lower():
            yield prompt, sentence_case(headline, digest.text)


def sentence_case(title: str, text: str) -> str:
    """A Title In Capitals, with only those left that the article itself uses within a sentence."""
    long_words = [word for word in terms(title) if len(word) > 3 and word.isalpha()]
    if not all(word[0].isupper() for word in long_words):
        return title
    text = plain(text)
    lower = set(re.findall(r"\b[a-z]+", text))
    names = set(re.findall(r"\b[A-Z][a-z]+", text))
    sure_names = set(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", text))

    def recase(match: re.Match[str]) -> str:
        word = match[0]
        is_name = word in sure_names or (word in names and len(word) > 4 and word.lower() not in lower)
        return word if is_name or match.start() == 0 else word.lower()

    return re.sub(r"\b(?:[A-Z][a-z]+\b|A(?= ))", recase, plain(title))
