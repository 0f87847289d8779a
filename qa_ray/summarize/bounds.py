"""Where an answer may begin and end."""

import re

from qa_ray.records import Span
from qa_ray.terms import content_stems
from qa_ray.text import plain, sentence_around

_DANGLING_END = re.compile(r"\b(?:a|an|the|of|and|or|but|to|for|with|by|from|at|as|that|their|its|is|was|than)$")
_DANGLING_START = re.compile(r"(?:and|or|but|of|which|who|than)\s")
_ENDS_IN_NAME = re.compile(r"\b[A-Z](?:[\w'-]*|\.)$")
_GOES_ON_AS_NAME = re.compile(r"(?: |(?<=\b[A-Z])\. )(?!(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|I\b)[A-Z]")
_UNIT = re.compile(r" (?:thousand|million|billion|trillion|percent|per cent)\b")
# What changes a figure's meaning if it is cut off: "-20", ".5", "₹500", "more than 9".
_FIGURE_PREFIX = re.compile(
    r"(?:(?<![^\s(])[-−+.]|[\u20a0-\u20bf]|\b(?:(?:more|less|fewer)\s+than|at\s+least|up\s+to|nearly|almost)\s+)$",
    re.IGNORECASE,
)
_CLOSER = re.compile(r"""[,.!?]?["”)\]]""")


def well_bounded(text: str, span: Span) -> Span | None:
    """The span, widened to keep a figure whole and close its quotes, or None if it cuts a phrase or name."""
    start, end, _ = span
    answer, after = plain(span.of(text)), plain(text[end : min(end + 16, sentence_around(text, span).end)])
    if not content_stems(answer) or _DANGLING_END.search(answer) or _DANGLING_START.match(answer):
        return None
    if _UNIT.match(after) or (_ENDS_IN_NAME.search(answer) and _GOES_ON_AS_NAME.match(answer + after, len(answer))):
        return None
    if re.match(r"[$£€]?\d", answer) and (prefix := _FIGURE_PREFIX.search(text, max(0, start - 16), start)):
        start = prefix.start()
    starts = [start, start - 1] if text[start - 1 : start] in tuple('"“([') else [start]
    ends = [end, closer.end()] if (closer := _CLOSER.match(text, end)) else [end]
    return next((Span(s, e, span.score) for s in starts for e in ends if _is_balanced(text[s:e])), None)


def _is_balanced(answer: str) -> bool:
    depth = 0
    for mark in re.finditer(r'["“”()\[\]]', answer):
        opens = mark[0] in "“([" or (mark[0] == '"' and answer[mark.start() - 1 : mark.start()].strip() in ("", "("))
        if (depth := depth + (1 if opens else -1)) < 0:
            return False
    return depth == 0
