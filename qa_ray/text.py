"""Sentences and words, with offsets."""

import math
import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import sentencex
from anyascii import anyascii

from qa_ray.records import Span

_LETTERS = r"[\w\u0300-\u036f\u00ad]+"  # with combining accents and soft hyphens
# "U.S.", "$3.5", "8,000", "anti-bias", "AT&T" and "Macy's" are one word each.
WORD = re.compile(rf"(?:[A-Za-z]\.){{2,}}|[$£€¥]?{_LETTERS}(?:(?:[-.'’&]|(?<=\d)[,:/–](?=\d)){_LETTERS})*%?")

_BLOCK = re.compile(r"\S(?:[^\r\n]|(?:\r\n?|\n)(?=[^\S\r\n]*\S))*")
_LINE = re.compile(r"\S[^\r\n]*")
_BULLET = re.compile(r"[-*•#>]+\s")
_WIDEST_WRAP = 120
_OPENING_QUOTE = re.compile(r'(?<![^\s(\[])"')
# Where sentencex is known to end a sentence too soon.
_TITLE = re.compile(r"\b(?:Ms|Mx|Atty|Cllr|Supt|Det|Insp|Msgr|Lt|Col|Sgt|Rev|Hon|Fr|Sr|vs|[A-Z])\.$")
_TIME = re.compile(r"\b[ap]\.m\.$")
_DAY_OR_ZONE = re.compile(r"\w+day\b|[A-Z]{2,4}\b|Eastern|Central|Pacific|[A-Z][a-z]+\.? \d|\(")
_SURE_START = re.compile(r"[“(]|(?:The|A|An|He|She|It|They|We|I|But|And|In|On|This|That|There|His|Her)\b")
_SENTENCE_PART = re.compile(r"\S+(?:\s+\S+){0,149}")  # a transcript may have no full stop at all
_MARKUP = str.maketrans("<>[]{}|", "()()() ")


def words(text: str, within: Span | None = None) -> list[Span]:
    start, end = within[:2] if within else (0, len(text))
    return [Span(*match.span()) for match in WORD.finditer(text, start, end)]


@lru_cache(maxsize=64)
def sentences(text: str) -> tuple[Span, ...]:
    found = (sentence for paragraph in paragraphs(text) for sentence in _split(text, paragraph))
    return tuple(Span(*part.span()) for start, end, _ in found for part in _SENTENCE_PART.finditer(text, start, end))


def index_at(spans: Sequence[Span], position: int) -> int:
    """Which of the ordered `spans` is the last to start at or before `position`."""
    return max(0, bisect_right(spans, position, key=lambda span: span.start) - 1)


def sentence_around(text: str, span: Span) -> Span:
    """The whole sentence, or sentences, that `span` lies in."""
    found = sentences(text)
    first, last = found[index_at(found, span.start)], found[index_at(found, span.end - 1)]
    return Span(min(first.start, span.start), max(last.end, span.end))


def plain(text: str) -> str:
    """`text` as models see it: near ASCII, single-spaced, and unable to spell a special token."""
    if not text.isascii():
        text = "".join(map(_fold, text))
    return re.sub(r"\s+", " ", text.translate(_MARKUP))


def word_f1(one: str, other: str) -> float:
    """SQuAD's measure of how far two answers agree."""
    ours, theirs = Counter(answer_words(one)), Counter(answer_words(other))
    shared = (ours & theirs).total()
    return 2 * shared / (ours.total() + theirs.total()) if shared else 0.0


def same_answer(one: str, other: str) -> bool:
    return word_f1(one, other) >= 0.5


def is_same_wording(one: str, other: str) -> bool:
    """But for letter case, accents and punctuation."""
    return len(one) < 2 * len(other) and answer_words(plain(one)) == answer_words(plain(other))


def answer_words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in ("a", "an", "the")]


@lru_cache(maxsize=4096)
def _fold(character: str) -> str:
    if character in "£€°":
        return character
    category = unicodedata.category(character)
    if category == "Cf":
        return ""
    if category == "No":
        return " " + anyascii(character)  # "10½" is not "101/2"
    return " " if category == "So" else anyascii(character)  # not an emoji's name


def paragraphs(text: str) -> Iterator[Span]:
    """Runs of text between blank lines, and between line breaks that are not mere wrapping."""
    for block in _BLOCK.finditer(text):
        lines = list(_LINE.finditer(text, *block.span()))
        lengths = [len(line[0]) for line in lines]
        # Where most of the text is in long lines, it is not wrapped, and two short ones are headings or captions.
        is_wrapped = 2 * sum(length for length in lengths if length > _WIDEST_WRAP) < sum(lengths)
        width = min(72, max(lengths)) if is_wrapped else math.inf
        start = block.start()
        for line, following in pairwise(lines):
            if not _wraps(line[0].rstrip(), following[0], width):
                yield Span(start, line.end())
                start = following.start()
        yield Span(start, block.end())


def _wraps(line: str, following: str, width: float) -> bool:
    if following[0].islower() or line.endswith(","):
        return True
    is_full = len(line) + len(following.split()[0]) >= 0.8 * width
    return is_full and max(len(line), len(following)) <= _WIDEST_WRAP and not _BULLET.match(following)


def _split(text: str, paragraph: Span) -> list[Span]:
    # Quotes are given a direction, since news leaves them open between paragraphs.
    flowed = _OPENING_QUOTE.sub("“", re.sub(r"\s", " ", paragraph.of(text))).replace('"', "”")
    found: list[Span] = []
    previous = ""
    for boundary in sentencex.get_sentence_boundaries("en", flowed):
        piece = flowed[boundary["start_index"] : boundary["end_index"]]
        if sentence := piece.strip():
            start = paragraph.start + boundary["end_index"] - len(piece.lstrip())
            end = start + len(sentence)
            if previous and _runs_on(previous[-12:], sentence):
                start = found.pop().start
            found.append(Span(start, end))
            previous = sentence
    return found


def _runs_on(ending: str, following: str) -> bool:
    if _TIME.search(ending):
        return following[0].islower() or bool(_DAY_OR_ZONE.match(following))
    if _TITLE.search(ending):
        return not _SURE_START.match(following)
    return following.split()[0].rstrip(",") in ("on", "and", "said", "in", "at", "to", "who", "of", "for", "told")
