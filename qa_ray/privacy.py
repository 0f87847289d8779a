"""Whether a search query holds personal data."""

import re
import unicodedata

_EMAIL = re.compile(
    r"\S(?:@|%40)|\w (?:@|%40) \w|[(\[]at[)\]]|(?:@|\bat )[\w-]+(?:\.| dot )[a-z]{2}"
    r"|\w (?:gmail|hotmail|yahoo|outlook|icloud|aol)[ .]com?\b",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"\d{6}|\d(?:[\W_]{0,5}\d){6}")
_THOUSANDS = re.compile(r"(?<![\d,])\d{1,3}(?:,\d{3}){1,3}(?![\W_]{0,4}\d)")
_YEAR = r"(?:19|20)\d\d"
# Dates and runs of years are news, if no more digits adjoin them.
_DATES = re.compile(
    rf"(?<!\d)(?<!\d[\s().+/-])(?<!\d[\s().+/-]{{2}})"
    rf"(?:{_YEAR}(?:[\s/–-]{_YEAR})+|{_YEAR}[/.-]\d\d?[/.-]\d\d?|\d\d?[/.-]\d\d?[/.-]{_YEAR})"
    r"(?![\s()./-]{0,3}\d)"
)
_HINT = re.compile(r"[\d@]|[(\[]at|\bat \S+(?:\.| dot)|[ .]co", re.IGNORECASE)


def is_personal(query: str) -> bool:
    """It has an e-mail address, six digits in a row, or seven with only spacing between, as a phone number has."""
    query = unicodedata.normalize("NFKC", query)
    return bool(
        _HINT.search(query)
        and (_EMAIL.search(query) or _DIGITS.search(_DATES.sub("then", _THOUSANDS.sub("many", query))))
    )
