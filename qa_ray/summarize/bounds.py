"""Where an answer may begin and end."""

import re

from qa_ray.grounding import content_stems
from qa_ray.records import Span

_DANGLING_END = re.compile(r"\b(?:a|an|the|of|and|or|but|to|for|with|by|from|at|as|that|their|its|is|was|than)$")
_DANGLING_START = re.compile(r"(?:and|or|but|of|which|who|than)\s")
_NAME_END = re.compile(r"\b[A-Z][a-z]+\s{1,3}$")
_NAME_START = re.compile(r"\s{1,3}(?!(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)[A-Z][a-z]")
_UNIT = re.compile(r"\s+(?:thousand|million|billion|trillion|percent|per cent)\b")
_CLOSER = re.compile(r"""[,.!?]?["”)\]]""")


def well_bounded(text: str, span: Span) -> Span | None:
    """The span, widened to close its quotes and brackets, or None if it cuts a phrase, name or number."""
    answer, after = span.of(text), text[span.end : span.end + 16]
    if not content_stems(answer) or _DANGLING_END.search(answer) or _DANGLING_START.match(answer):
        return None
    if _UNIT.match(after) or (_NAME_END.search(answer + " ") and _NAME_START.match(after) and "\n\n" not in after[:3]):
        return None
    starts = [span.start, span.start - 1] if text[span.start - 1 : span.start] in tuple('"“([') else [span.start]
    ends = [span.end, span.end + closer.end()] if (closer := _CLOSER.match(after)) else [span.end]
    return next((Span(s, e, span.score) for s in starts for e in ends if _is_balanced(text[s:e])), None)


def _is_balanced(answer: str) -> bool:
    open_marks: list[str] = []
    for mark in re.finditer(r'["“”()\[\]]', answer):
        opens = mark[0] in "“([" or (mark[0] == '"' and answer[mark.start() - 1 : mark.start()].strip() in ("", "("))
        if opens:
            open_marks.append(mark[0])
        elif not open_marks:
            return False
        else:
            open_marks.pop()
    return not open_marks
