"""What the generator is shown of an article. Training and inference both ask here."""

import re
from functools import lru_cache

from qa_ray.furniture import story_parts
from qa_ray.protocols import Prompt
from qa_ray.records import Digest, Pair, Span
from qa_ray.text import index_at, sentence_around, sentences, words

LEAD_WORDS = 40
TITLE_WORDS = 20
OPENING_WORDS = 110
WORDS_BEFORE_ANSWER = 50
WORDS_AFTER_ANSWER = 25
CONTEXT_WORDS = 25  # earlier sentences are added until this many words precede the answer
CLUSTER_QUESTIONS = 5

_FULL_STOP = re.compile(r"""[.!?…:]["”’')\]]*\W{0,4}$""")
_FACT = re.compile(r"[-*•] \S|(?!More|Read|See|Also|Source)[A-Z][a-z]+(?: \w+){0,2}: \S+(?: \S+){0,9}$")


@lru_cache(maxsize=64)
def prose(text: str) -> tuple[Span, ...]:
    """The sentences that tell the story: no headings, bylines, credits or appeals to subscribe."""
    told = ((sentence, sentence.of(text)) for sentence in story_parts(text))
    return tuple(sentence for sentence, said in told if _FULL_STOP.search(said[-12:]) or len(said.split()) >= 16)


def facts(text: str) -> list[Span]:
    """Lines of a fact box or list, which are not prose and yet answer questions: "Tickets: £12"."""
    return [line for line in story_parts(text) if _FACT.match(line.of(text))]


def lead(text: str) -> Span:
    """The first sentence that is long enough to say what the story is about."""
    story = prose(text) or sentences(text) or (Span(0, 0),)
    first = next((sentence for sentence in story[:4] if len(sentence.of(text).split()) >= 12), story[0])
    return _first_words(text, first, LEAD_WORDS)


def passage_around(text: str, answer: Span) -> Span:
    """The answer's sentence, after those that its "he" or "the court" may point to."""
    found = sentences(text)
    sentence = sentence_around(text, answer)
    start = sentence.start
    own = index_at(found, answer.start)
    for earlier in reversed(found[max(0, own - 3) : own]):
        if len(text[start : answer.start].split()) >= CONTEXT_WORDS:
            break
        start = earlier.start
    before = words(text, Span(start, answer.start))
    if len(before) > WORDS_BEFORE_ANSWER:
        start = before[-WORDS_BEFORE_ANSWER].start
    return Span(start, _first_words(text, Span(answer.end, sentence.end), WORDS_AFTER_ANSWER).end)


def question_prompt(digest: Digest, answer: Span) -> Prompt:
    text, title = digest.text, digest.title or ""
    passage, first = passage_around(text, answer), lead(text)
    story = [_first_words(title, Span(0, len(title)), TITLE_WORDS).of(title).strip()]
    if first.start < passage.start or first.start >= passage.end:
        story.append(first.of(text))
    within = Span(answer.start - passage.start, answer.end - passage.start)
    return Prompt("questions", passage.of(text), within, story=". ".join(filter(None, story)))


def evidence(digest: Digest, answer: Span) -> tuple[str, Span]:
    """What the reader is given to find the answer in again, and where the answer lies in it."""
    prompt = question_prompt(digest, answer)
    assert prompt.answer is not None
    story = f"{prompt.story}\n\n"
    return story + prompt.text, Span(len(story) + prompt.answer.start, len(story) + prompt.answer.end)


def label_prompt(pair: Pair) -> Prompt:
    return Prompt("labels", pair.question, paraphrases=(pair.queries or pair.drafts)[:CLUSTER_QUESTIONS])


def headline_prompt(text: str) -> Prompt:
    opening = " ".join(sentence.of(text) for sentence in prose(text)[:12]) or text
    return Prompt("headlines", _first_words(opening, Span(0, len(opening)), OPENING_WORDS).of(opening))


def _first_words(text: str, span: Span, count: int) -> Span:
    found = words(text, span)
    return span if len(found) <= count else Span(span.start, found[count - 1].end)
