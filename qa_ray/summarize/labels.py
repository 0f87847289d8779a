"""Whether a label is fair to its question, and a plain one for when no draft is."""

import re

from qa_ray.grounding import Vocabulary
from qa_ray.terms import content_stems, terms
from qa_ray.text import WORD

# A word that names the kind of answer, and what a question must ask to deserve it.
_KINDS = {
    "reason|cause": "why|reasons?|caus\\w+|prompt\\w*|led|spark\\w*|behind",
    "date": "when|date|day|year|month",
    "location": "where|locat\\w+|which",
    "number": "many|much|number",
    "winners?": "won|wins?|winners?",
}
_FRAMES = {  # how a question opens, and the plain label that it becomes
    "why": "{} reason",
    "when": "{} date",
    "where": "{} location",
    "how many": "number of {}",
    "how much": "{} amount",
    "how long": "{} duration",
}
_GRAMMAR = re.compile(r"did|does|do|is|are|was|were|has|have|had|will|would|be|been|the|an?")
_YES_OR_NO = re.compile(r"(?:Is|Are|Was|Were|Do|Does|Did|Has|Have|Can|Could|Will|Would|Should) ")
_LEAST_KEPT = 0.2  # of the question's content words


def is_fair(label: str, question: str) -> bool:
    """It adds nothing to the question, keeps the gist and any "not", and names the right kind of answer."""
    asked = content_stems(question)
    if Vocabulary(question).inventions(label, "labels") or len(content_stems(label) & asked) < _LEAST_KEPT * len(asked):
        return False
    if "not" in terms(question) and not {"not", "no", "without"} & set(terms(label)):
        return False
    return all(_has(asks, question) for kind, asks in _KINDS.items() if _has(kind, label))


def plain_label(question: str) -> str:
    """The question without its grammar, which cannot invent."""
    opening = next((opening for opening in _FRAMES if question.lower().startswith(f"{opening} ")), None)
    words = [word for word in WORD.findall(question) if not _GRAMMAR.fullmatch(word)]
    if _YES_OR_NO.match(question):
        return " ".join(word for word in words[1:] if word not in ("there", "you", "I", "we", "it"))
    if opening is None:
        return " ".join(words[1:] if words[0] in ("What", "Which") else [words[0].lower(), *words[1:]])
    return _FRAMES[opening].format(re.sub(r"^(?:can|could|should) ", "", " ".join(words[len(opening.split()) :])))


def _has(words: str, text: str) -> bool:
    return bool(re.search(rf"\b(?:{words})\b", text, re.IGNORECASE))
