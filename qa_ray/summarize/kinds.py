"""What kind of answer a question asks for, and whether a span is of that kind."""

import re

from qa_ray.records import Span
from qa_ray.text import plain, sentence_around

_NUMBER = (
    r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty|fifty|sixty"
    r"|seventy|eighty|ninety|half|third|quarter|double|dozen|hundred|thousand|[mb]illion|trillion|several|few|all|none)s?\b"
)
_SPAN_OF_TIME = r"\b(?:second|minute|hour|day|night|week|month|year|decade|centur(?:y|ie)|season|term)s?\b"
_TIME = (
    rf"\d|{_SPAN_OF_TIME}|day\b|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|spring|summer|autumn|fall|winter"
    r"|week|morning|afternoon|evening|tonight|tomorrow|noon|midnight|christmas|easter|soon|immediately"
    r"|when|after|before|during|once|until|while|as\b)"
)
_CAUSE = (
    r"\b(?:because|due|so|since|after|as|amid|over|for|to|if|thanks|citing|following|why"
    r"|(?:reason|caus|prompt|spark|blam|result|concern|fear|argu|explain)\w*|say|says|said|saying)\b"
)
_CUE_CHARACTERS = 25  # before a reason, where its "because" stands
_KINDS = {  # by what a question asks, what its answer must hold
    "reason": (r"^why\b", _CAUSE),
    "count": (r"\bhow (?:many|much|old)\b", _NUMBER),
    "length": (r"\bhow long\b", rf"{_NUMBER}|{_SPAN_OF_TIME}|\b(?:since|until)\b"),
    "time": (r"^when\b", _TIME),
    "manner": (r"^how (?:did|does|do|is|are|was|were|has|have|had|will|would|can|could)\b", ""),
}


def kind_of(question: str) -> str | None:
    return next((kind for kind, (asks, _) in _KINDS.items() if re.search(asks, question, re.IGNORECASE)), None)


def fits(question: str, text: str, answer: Span) -> bool:
    """A "why" needs the article to give its answer as a reason, and a "how many" needs a number."""
    if (kind := kind_of(question)) is None:
        return True
    start = max(sentence_around(text, answer).start, answer.start - _CUE_CHARACTERS)
    before, said = plain(text[start : answer.start]), plain(answer.of(text))
    if kind == "length" and re.search(r"\b(?:in|within) (?:\w+ )?$", before):  # "in three weeks" tells when
        return False
    told = f"{before} {' '.join(said.split()[:3])}" if kind == "reason" else said
    return bool(re.search(_KINDS[kind][1], told, re.IGNORECASE))
