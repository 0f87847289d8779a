"""What a digest shows a generator: prompts, and what should be written for each."""

import random
import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from qa_ray.prompts import headline_prompt, label_prompt, question_prompt
from qa_ray.protocols import Prompt, Task
from qa_ray.records import Digest
from qa_ray.terms import terms
from qa_ray.text import plain


def exercises(digest: Digest, tasks: Collection[Task]) -> Iterator[tuple[Prompt, str]]:
    chance = random.Random(digest.text)
    for pair in digest.pairs:
        # Users may give no title, so half of the questions are learned without one.
        shown = digest if chance.random() < 0.5 else replace(digest, title=None)
        if "questions" in tasks:
            yield question_prompt(shown, pair.span), pair.question
        if "labels" in tasks and pair.label:
            yield label_prompt(pair), pair.label
    if "headlines" in tasks and (headline := digest.headline or digest.title):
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
