"""Giving a lower-case search query the capitals that its article uses."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import pairwise

from qa_ray.prompts import prose
from qa_ray.terms import FUNCTION_WORDS
from qa_ray.text import plain

_WORD = re.compile(r"(?:[^\W\d_]\.){2,}|(?<!\w['’])\b\w+")  # not the "s" of "Macy's"
_OPENS = re.compile(r'(?:^|["“‘]|[:)—–-] )$')
_ALWAYS = {("in", "may"): "May", ("the", "who"): "WHO"}
_US_THE_PEOPLE = re.compile(
    r"\b(?:tells?|told|gives?|lets?|shows?|helps?|affects?|costs?|teach|for|to|with|of) us\b(?! \w+s\b)"
)
_COMMON_NOUN = re.compile(r"\w{4,}(?:tion|ment|ity|ance|ence|ness)s?")


class Casing:
    def __init__(self, text: str) -> None:
        alone: dict[str, Counter[str]] = defaultdict(Counter)
        in_names: dict[str, Counter[str]] = defaultdict(Counter)
        pairs: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
        for sentence in (span.of(text) for span in prose(text)):
            found = list(_WORD.finditer(sentence))
            # An opening word's capital says nothing, but a second one does.
            opening = {w for w in found if _OPENS.search(sentence[: w.start()][-2:]) and w[0][1:] == w[0][1:].lower()}
            named = set()
            for one, other in pairwise(found):
                if sentence[one.end() : other.start()] in (" ", "-") and one[0].lower() not in FUNCTION_WORDS:
                    is_name = one[0][0].isupper() and other[0][0].isupper()
                    named |= {one, other} if is_name else set()
                    if is_name or one not in opening:
                        pairs[_key(one[0]), _key(other[0])][one[0], other[0]] += 1
            for word in found:
                if word not in opening or word in named:
                    (in_names if word in named else alone)[_key(word[0])][word[0]] += 1
        names = {key: forms for key, forms in in_names.items() if not _COMMON_NOUN.fullmatch(key)}
        self._words = {key: _usual(forms) for key, forms in (names | alone).items()}
        self._pairs = {key: forms.most_common(1)[0][0] for key, forms in pairs.items()}

    def restore(self, query: str) -> str:
        typed = _WORD.findall(query)
        forms = [self._word(word) for word in typed]
        for place, both in enumerate(pairwise(map(_key, typed))):
            if both in _ALWAYS and "." not in typed[place + 1]:
                forms[place + 1] = _ALWAYS[both]
            elif (name := self._pairs.get(both)) and all(word.istitle() for word in name):
                forms[place : place + 2] = name
        if not _US_THE_PEOPLE.search(query):
            forms = ["US" if form == "us" else form for form in forms]
        restored = iter(forms)
        return _WORD.sub(lambda _: next(restored), query)

    def _word(self, typed: str) -> str:
        if typed == "i" or "." in typed:
            return typed.upper()
        if (key := _key(typed)) in FUNCTION_WORDS:
            return typed
        if key in self._words:
            return self._words[key]
        relatives = (key + "s", key.removesuffix("s"), key.removesuffix("n"), key.removesuffix("i"))
        is_name = len(key) > 4 and any(self._words.get(relative, "").istitle() for relative in relatives)
        return typed.capitalize() if is_name else typed


def _usual(forms: Counter[str]) -> str:
    """The commonest form; but "LONDON" is a dateline if "London" occurs too."""
    return max(forms, key=lambda form: (not form.isupper(), forms[form], form.islower()))


def _key(word: str) -> str:
    return plain(word).lower().replace(".", "")


@lru_cache(maxsize=64)
def casing(text: str) -> Casing:
    return Casing(text)
