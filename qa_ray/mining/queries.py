"""What a search query is: its one spelling, and whether it asks a question."""

import re
import unicodedata

from qa_ray.prompts import prose
from qa_ray.terms import roots

_ASKS = r"(?:what|which|who|whom|whose|when|where|why|how)"
_HELPS = r"(?:is|are|was|were|am|do|does|did|has|have|had|can|could|will|would|should|shall|must|might)"
_BEFORE = r"(?:in|on|at|by|for|from|to|of|with|until|since|under|over|into|during|between|among|against|after|exactly)"
_OPEN_QUESTION = re.compile(rf"(?:{_BEFORE} )?{_ASKS}(?:'?s|'re|'d|'ll)?,? \S")
_QUESTION_INSIDE = re.compile(
    rf"\b(?:how (?:many|much|long|to)|what time|(?:what|when|where|why|how) {_HELPS}(?:n'?t)?)\b"
)
_CLOSED_QUESTION = re.compile(rf"(?:{_HELPS}(?:n'?t)?|can'?t|won'?t|may(?= i | we )) \S+ \S")
_NOT_ENGLISH = re.compile(r"was (?:ist|sind|heißt|bedeutet|macht|hilft|tun|kann|für|passiert)\b|is (?:het|er|een)\b")
_ORDER = re.compile(r"do (?:not|it)\b|(?:must|will) (?:and|of|see|have|read|do)\b|am (?!i )")
_HEALTH_ORGANIZATION = re.compile(r"WHO|World Health Organi")
_AFTER_THE_ORGANIZATION = re.compile(r"\w+(?:us|ing|ines|sles)|news|updates|reports|says|declares|warns")
_QUOTES = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"'})


def normalized(query: str) -> str:
    """In lower case and single-spaced, without invisible characters or a closing question mark."""
    if not query.isascii():
        query = unicodedata.normalize("NFKC", query).translate(_QUOTES)
    if not query.isprintable():
        query = "".join(character for character in query if character.isprintable() or character.isspace())
    return " ".join(query.lower().split()).rstrip("? ")


def is_question(query: str, text: str = "") -> bool:
    """`query` is normalized. Its article's `text` tells where "who" or "will" is a name."""
    if _OPEN_QUESTION.match(query):
        first, second, *rest = query.split()
        is_verb = len(roots(second)) > 1 and not _AFTER_THE_ORGANIZATION.fullmatch(second)
        may_be_name = first == "who" and (not rest or _HEALTH_ORGANIZATION.search(text) or _is_subject(second, text))
        return not may_be_name or is_verb or bool(re.fullmatch(rf"{_HELPS}(?:n'?t)?", second))
    if is_closed(query):
        name = " ".join(query.title().split()[:2])
        told = (span.of(text) for span in prose(text)) if query.startswith("will ") and name in text else ()
        return not any(name in sentence and "?" not in sentence for sentence in told)
    return bool(_QUESTION_INSIDE.search(query))


def _is_subject(word: str, text: str) -> bool:
    return len(word) > 5 and text.count(f" {word} ") > 3


def is_well_put(question: str) -> bool:
    """Unlike "ferry fares how much"."""
    return bool(_OPEN_QUESTION.match(question)) or is_closed(question)


def is_closed(query: str) -> bool:
    """It asks for a yes or a no."""
    return bool(_CLOSED_QUESTION.match(query)) and not _NOT_ENGLISH.match(query) and not _ORDER.match(query)
