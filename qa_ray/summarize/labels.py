"""Whether a label is fair to its question, and a plain one for when no draft is."""

import re

from qa_ray.grounding import Vocabulary
from qa_ray.terms import content_stems, is_function_word, stem, terms

# A word that names the kind of answer, and what a question must ask to deserve it.
_KINDS = {
    "reason|cause": "why|reasons?|caus\\w+|prompt\\w*|led|spark\\w*|behind",
    "date": "when|date|day|year|month",
    "location": "where|locat\\w+|which",
    "number": "many|much|number",
    "winners?": "won|wins?|winners?",
}
_COUNTED = re.compile(r"How many (?:(?:of|the|more|other) )*([a-z]+)")
_LEAST_KEPT = 0.2  # of the question's content words


def is_fair(label: str, question: str) -> bool:
    """It adds nothing to the question, keeps the gist and any "not", and names the right kind of answer."""
    asked = content_stems(question)
    if Vocabulary(question).inventions(label, "labels") or len(content_stems(label) & asked) < _LEAST_KEPT * len(asked):
        return False
    if "not" in terms(question) and not {"not", "no", "without"} & set(terms(label)):
        return False
    if (
        _has("number of", label)
        and (counted := _COUNTED.match(question))
        and stem(counted[1]) not in content_stems(label)
    ):
        return False
    return all(_has(asks, question) for kind, asks in _KINDS.items() if _has(kind, label))


def plain_label(question: str) -> str:
    """The question as a reader would search for it. Its key words alone would lose the grammar, or the point."""
    opening = terms(question)[0]
    return (question[0].lower() + question[1:] if is_function_word(opening, opens=True) else question).rstrip("? ")


def _has(words: str, text: str) -> bool:
    return bool(re.search(rf"\b(?:{words})\b", text, re.IGNORECASE))
