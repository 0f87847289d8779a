"""The rule on invention: what is written about an article uses its words, or neutral ones.

No list of loaded words could be complete, so the list is of the words that are safe to add.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from importlib.resources import files

import Stemmer

from qa_ray.text import WORD, plain

# Numbers are compared whole, so that "3.5" grounds neither "3" nor "5.3".
_TERM = re.compile(r"(?:\d+(?:[.,:]\d+)*|[A-Za-z])[A-Za-z0-9]*")
_CLITIC = re.compile(r"(?<=[\w.])'(?:s|re|ve|ll|d|m)\b", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:can't|cannot|won't)|n't\b", re.IGNORECASE)
_ACRONYM = re.compile(r"\b(?:[A-Za-z]\.)+[A-Za-z]\b")


def terms(text: str) -> list[str]:
    """Words and numbers in a form to compare: "Muñoz's U.S.-made" has Munoz, US and made."""
    text = _ACRONYM.sub(lambda match: match[0].replace(".", ""), plain(text))
    return _TERM.findall(_NEGATION.sub(" not", _CLITIC.sub("", text)))


@lru_cache(maxsize=50_000)
def stem(term: str) -> str:
    # A stemmer must not be shared between threads, and costs a microsecond to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(term.lower()))


def _word_list(name: str) -> frozenset[str]:
    listed = files("qa_ray").joinpath("wordlists", f"{name}.txt").read_text(encoding="utf-8")
    return frozenset(re.sub(r"#.*", "", listed).split())


FUNCTION_WORDS = _word_list("function")
_NEUTRAL_STEMS = frozenset(map(stem, FUNCTION_WORDS | _word_list("neutral")))


def content_stems(text: str) -> set[str]:
    return {stem(term) for term in terms(text) if term.lower() not in FUNCTION_WORDS}


class Vocabulary:
    """The words of one source text."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._terms = {term.lower() for term in terms(source)}
        self._stems = set(map(stem, self._terms))

    def inventions(self, written: str) -> list[str]:
        """The names, numbers and other words of `written` that the source gives no ground for."""
        return list(self._inventions(written))

    def respell(self, written: str) -> str:
        """Give words back the accents that they lost on their way into a model."""

        def spelling(match: re.Match[str]) -> str:
            return self._spellings.get(match[0], match[0])

        return re.sub(r"[A-Za-z]+", spelling, written)

    def _inventions(self, written: str) -> Iterator[str]:
        for position, term in enumerate(terms(written)):
            lower = term.lower()
            if term[0].isdigit():
                known = lower in self._terms
            elif term[0].isupper() and position > 0:
                known = not self._terms.isdisjoint((lower, lower + "s", lower.removesuffix("s")))
            else:
                known = stem(lower) in self._stems or stem(lower) in _NEUTRAL_STEMS
            if not known:
                yield term

    @cached_property
    def _spellings(self) -> dict[str, str]:
        parts = {part for word in WORD.findall(self._source) for part in re.split(r"[-.'’&]", word)}
        return {plain(part): part for part in sorted(parts) if plain(part) not in parts}


@lru_cache(maxsize=64)
def vocabulary(source: str) -> Vocabulary:
    return Vocabulary(source)
