"""What surrounds a story without telling it: datelines, bylines, captions, and appeals to read or subscribe."""

import re
from functools import lru_cache

from qa_ray.records import Span
from qa_ray.text import index_at, paragraphs, sentences

_LONGEST_CAPTION = 400
_LONGEST_POINTER = 250
_OPENING_CHARACTERS = 200

_POINTER = re.compile(
    r"\W*(?:(?:(?:read|see|watch)(?: (?:more|also|next|now))?|also (?:read|see)|related(?: \w+)?|more(?: on this)?"
    r"|must[- ](?:read|see)|recommended|don.t miss|you (?:may|might) also like)\s*(?::|\||\W*$)"
    r"|(?:read more|continue reading|click here|story continues)\b|advertisement\W*$"
    r"|the post .{1,300} (?:appeared first|first appeared) on )",
    re.IGNORECASE,
)
_APPEAL = re.compile(
    r"[^\w\"“‘']*(?:(?:sign up|subscribe|editor.s note|additional reporting by)\b"  # but not where someone is quoted
    r"|(?:you can )?(?:follow (?:us\b|(?:\S+ ){1,3}(?:on (?-i:[A-Z])|at @))|reach (?:him|her) (?:at|on) )"
    r"|s?he can be reached at |contributing:|copyright (?:©|\(c\)|\d)|©"
    r"|(?:last )?(?:updated|published)(?: (?:at|on))?(?-i:(?! [a-z])).{0,30}\d:\d\d)",
    re.IGNORECASE,
)
_CAPTION = re.compile(
    r"\W*(?:(?:file |cover )?(?:photo(?:graph)?|image)|picture|pictured|graphic|caption|video)\s*:|(?-i:FILE\s+[-–—])",
    re.IGNORECASE,
)
_CREDIT = re.compile(
    r"(?:[(/|:]|via)\s*(?:getty images|ap photo|photo by|photo:)|getty images\)?$"
    r"|(?:[.(]\s*)(?:photo(?:graph)?|image|picture|(?:photo |image )?credit)s?(?::| courtesy)|(?-i:\bREUTERS/)"
    r"|image copyright|(?:image|toggle|hide) caption|all rights reserved"
    r"|contributed to this (?:report|story|article)|(?:article|story|post) was originally published"
    r"|opinions expressed (?:here|in this|by (?:the author|\w+ are)|are)\b",
    re.IGNORECASE,
)
_ACCENTS = "\u0300-\u036f"  # where they are saved apart from their letters
_NAME = rf"(?:[A-ZÀ-Þ][\w{_ACCENTS}'’.-]*+|de|van|von|la)"
# Not "Reporting by the Post showed that...".
_REPORTERS = re.compile(rf"\W*(?i:reporting by)(?: {_NAME})++(?:$|[,;)]| and | in | \w+ by )")
_BYLINE = re.compile(
    rf"\W*(?:(?:Written|Story|Words|Posted|Edited) by|By|BY):? {_NAME}(?: {_NAME})+"
    rf"(?:(?:[,|/&–— -]++(?:and |for |in |on |the )*+)(?:{_NAME}|\d[\d:]*|\w+(?= (?:corr|rep|edi|wri))"
    r"|correspondents?|reporters?|editor|writers?))*+\W*"
)
_CAPITALS = rf"[A-ZÀ-Þ][A-ZÀ-Þ{_ACCENTS}.'’/ -]{{1,40}}[A-ZÀ-Þ{_ACCENTS}.]"
_PLACE_OR_DAY = rf"(?:, [A-Z][\w{_ACCENTS}. ]{{1,24}}){{0,2}}(?:, \d{{4}})?"
_AGENCY = r"\((?:[A-Z][\w.&]*+ ?){1,4}\)"
_DASH = r"\s?(?:--+|[—–―]|-\s)"
# "OSLO, Norway (AP) —", "Oslo (CNN)", "(Reuters) -", "Tolbrook, June 9 -"; perhaps after a byline on the same line.
_DATELINE = re.compile(
    rf"(?:By (?:{_NAME},? |and ){{2,8}}?)?(?:"
    rf"(?:{_CAPITALS}{_PLACE_OR_DAY} ?)?{_AGENCY}{_DASH}"
    rf"|{_CAPITALS}{_PLACE_OR_DAY}(?:{_DASH}(?![ -]*[a-z]+\b)|:(?= [A-Z]))"
    rf"|(?:{_NAME},? ){{0,4}}(?:\d+ )?(?:{_AGENCY}{_DASH}|\((?:CNN|AP|AFP|Reuters|UPI)\)(?= ?[A-Z“\"]))"
    rf"|{_NAME}(?: {_NAME})?(?:, {_NAME}(?: \d+)?){{1,2}} (?:--|[—–-]) (?=[A-Z“\"])"
    r"|[A-Z][a-z]{2,8}\.? \d\d?, \d{4} (?:--|[—–-]) "
    r")"
)
_TRAILING_POINTER = re.compile(r"(?:…|\.\.\.)\W{0,3}(?=read more|continue reading)", re.IGNORECASE)


def is_pointer(paragraph: str) -> bool:
    """A line that only leads to another story."""
    return len(paragraph) <= _LONGEST_POINTER and bool(_POINTER.match(paragraph))


@lru_cache(maxsize=64)
def story_parts(text: str) -> dict[Span, Span]:
    """Each sentence that is not furniture, and what is left of it without a dateline or a closing "read more"."""
    blocks, parts = list(paragraphs(text)), {}
    for sentence in sentences(text):
        said, block = _flowed(sentence.of(text)), blocks[index_at(blocks, sentence.start)]
        # A photographer's credit gives away the whole caption.
        context = _flowed(block.of(text)) if block.end - block.start <= _LONGEST_CAPTION else said
        if is_pointer(context) or _CAPTION.match(context) or _CREDIT.search(context):
            continue
        if any(kind.match(said) for kind in (_POINTER, _APPEAL, _CAPTION, _REPORTERS)) or _BYLINE.fullmatch(said):
            continue
        pointer = _TRAILING_POINTER.search(text, sentence.start, sentence.end)
        # A state's abbreviation may have been taken for a sentence's end, so the paragraph is asked.
        start = max(sentence.start, _past_dateline(text, block))
        parts[sentence] = Span(start, pointer.start() if pointer else sentence.end)
    return parts


def is_in_story(text: str, answer: Span) -> bool:
    found = sentences(text)
    part = story_parts(text).get(found[index_at(found, answer.start)])
    return part is not None and part.start <= answer.start < part.end


def _past_dateline(text: str, paragraph: Span) -> int:
    found = _DATELINE.match(re.sub(r"\s", " ", text[paragraph.start : min(paragraph.end, paragraph.start + 160)]))
    is_speaker = found and found[0].endswith(":") and paragraph.start > _OPENING_CHARACTERS  # as in a transcript
    return paragraph.start + (found.end() if found and not is_speaker else 0)


def _flowed(text: str) -> str:
    return " ".join(text.split())
