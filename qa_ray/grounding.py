"""The rule on invention: what is written about an article uses its words, or neutral ones.

No list of loaded words could be complete, so the lists are of the words that are safe to add.
"""

import re
from functools import cached_property, lru_cache
from typing import Literal

from qa_ray.protocols import WritingTask
from qa_ray.terms import FUNCTION_WORDS, roots, terms, word_list, word_pairs
from qa_ray.text import WORD, plain

_NEUTRAL = FUNCTION_WORDS | word_list("neutral")
Writing = WritingTask | Literal["queries"]
_MAY_ADD: dict[Writing, frozenset[str]] = {
    "queries": _NEUTRAL | word_list("searching"),
    "questions": _NEUTRAL,
    "labels": _NEUTRAL,
    "headlines": FUNCTION_WORDS | word_list("headline"),
}
_NOUN_ENDINGS = ("ment", "ness", "ation", "ion", "ure", "al", "ance", "ence", "er", "or")
_NOUNS = word_pairs("nouns")
_NAME_PAIR = re.compile(r"(?<=\s)([A-Z][a-z]+)(?= ([A-Z][a-z]+))")


class Vocabulary:
    """The words of one source text."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._in_order = terms(source)
        distinct = set(self._in_order)
        self._roots = {root for term in distinct for root in roots(term)}
        self._names = {term.lower() for term in distinct if not term.islower() or term[0] in "$£€0123456789"}
        if source.islower():
            self._names = {term.lower() for term in distinct}

    def inventions(self, written: str, task: Writing) -> list[str]:
        """The names, numbers and other words of `written` that the source gives no ground for."""
        found = [term for place, term in enumerate(terms(written)) if not self._grounds(term, place == 0, task)]
        if found or task == "labels":  # a label may set any two names side by side
            return found
        return [" ".join(name) for name in _NAME_PAIR.findall(plain(written)) if not self._has_name(*name)]

    def has_phrase(self, *words: str) -> bool:
        return f" {' '.join(words).lower()} " in self._running_text

    def respell(self, written: str) -> str:
        """Give names back the accents that they lost on their way into a model."""
        return re.sub(r"[A-Z][A-Za-z]+", lambda match: self._spellings.get(match[0], match[0]), written)

    def _grounds(self, term: str, opens: bool, task: Writing) -> bool:
        word = term.lower()
        if not term[0].isalpha():
            return word in self._names
        if term[0].isupper() and not opens:
            return not self._names.isdisjoint((word, word + "s", word.removesuffix("s")))
        forms = roots(word) | (_verbs_behind(word) if task in ("labels", "queries") else set())
        return not (forms.isdisjoint(self._roots) and roots(word).isdisjoint(_MAY_ADD[task]))

    def _has_name(self, first: str, second: str) -> bool:
        """Are these parts of one name, as "President Quill" is of "President Ada B. Quill"?"""
        return bool(re.search(rf" {first.lower()}s?(?: \w+){{0,3}} {second.lower()}s? ", self._running_text))

    @cached_property
    def _running_text(self) -> str:
        return f" {' '.join(self._in_order).lower()} "

    @cached_property
    def _spellings(self) -> dict[str, str]:
        parts = {part for word in WORD.findall(self._source) for part in re.split(r"[-.'’&]", word)}
        return {plain(part): part for part in sorted(parts) if plain(part) not in parts}


def _verbs_behind(word: str) -> set[str]:
    """A label turns its question's verb into a noun: "replace" into "replacement"."""
    cut = {noun.removesuffix(ending) for noun in roots(word) for ending in _NOUN_ENDINGS if noun.endswith(ending)}
    irregular = {_NOUNS[noun] for noun in roots(word) if noun in _NOUNS}
    return irregular | {stem + ending for stem in cut if len(stem) > 3 for ending in ("", "e")}


@lru_cache(maxsize=64)
def vocabulary(source: str) -> Vocabulary:
    return Vocabulary(source)
