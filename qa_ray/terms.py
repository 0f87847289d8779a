"""Words and numbers in forms that can be compared."""

import re
from functools import lru_cache
from importlib.resources import files

import Stemmer

from qa_ray.text import plain

# A number is compared whole and with its unit, so that "$3.5" grounds neither "3", "£3.5" nor "3.5%".
_TERM = re.compile(r"[$£€]?\d+(?:[.,:]\d+)*[A-Za-z0-9]*%?|[A-Za-z][A-Za-z0-9]*")
_PERCENT = re.compile(r"(?<=\d) ?(?:%|per ?cent\b)")
_CLITIC = re.compile(r"(?<=[\w.])'(?:s|re|ve|ll|d|m)\b", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:can't|cannot|won't)|n't\b", re.IGNORECASE)
_ACRONYM = re.compile(r"\b(?:[A-Za-z]\.)+[A-Za-z]\b")
_INFLECTIONS = [(r"i(?:es|ed)$", "y"), (r"(?<!s)s$", ""), (r"(?:es|ed|ing)$", ""), (r"(?:ed|ing)$", "e")]
_INFLECTIONS += [(r"(.)\1(?:ed|ing)$", r"\1")]


def word_list(name: str) -> frozenset[str]:
    listed = files("qa_ray").joinpath("wordlists", f"{name}.txt").read_text(encoding="utf-8")
    return frozenset(re.sub(r"#.*", "", listed).split())


def word_pairs(name: str) -> dict[str, str]:
    return dict(entry.split(":") for entry in word_list(name))


FUNCTION_WORDS = word_list("function")
_IRREGULAR = word_pairs("irregular")


def terms(text: str) -> list[str]:
    """For instance, "Muñoz's U.S.-made 5 percent" has the terms Munoz, US, made and 5%."""
    text = _ACRONYM.sub(lambda match: match[0].replace(".", ""), plain(text))
    return _TERM.findall(_PERCENT.sub("%", _NEGATION.sub(" not", _CLITIC.sub("", text))))


def is_function_word(term: str, opens: bool = False) -> bool:
    """Capitals make "May" and "US" names, unless the capital only opens a sentence."""
    return (term[0].lower() + term[1:] if opens else term) in FUNCTION_WORDS


def is_past(word: str) -> bool:
    """By its form alone, so "red" and "men" pass too."""
    return word.endswith("ed") or word in _IRREGULAR


def content_stems(text: str) -> set[str]:
    """What a text is about, loosely: for telling whether two texts say the same."""
    found = terms(text)
    return {
        stem(term) for place, term in enumerate(found) if not is_function_word(term, opens=place == 0 < len(found) - 1)
    }


@lru_cache(maxsize=50_000)
def roots(term: str) -> frozenset[str]:
    """The words that `term` may be an inflection of. Stricter than a stem, which makes "executed" of "executive"."""
    word = term.lower()
    guesses = (re.sub(ending, instead, word) for ending, instead in _INFLECTIONS)
    return frozenset({word, _IRREGULAR.get(word, word), *(guess for guess in guesses if len(guess) > 2)})


@lru_cache(maxsize=50_000)
def stem(term: str) -> str:
    word = term.lower()
    # A stemmer must not be shared between threads, and costs a microsecond to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(_IRREGULAR.get(word, word)))
