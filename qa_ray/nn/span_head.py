"""The attention model's output layer, on NumPy arrays and torch tensors alike.

One linear layer gives each token `OUTPUTS` numbers. A word has those of its first and last tokens.
"""

from typing import Any

LONGEST = 28  # words in an answer
_MATCH = 32

_INSIDE = 0
_END = 1
LENGTH = slice(2, 2 + LONGEST)
_OPENS = slice(LENGTH.stop, LENGTH.stop + _MATCH)
_CLOSES = slice(_OPENS.stop, _OPENS.stop + _MATCH)
OUTPUTS = _CLOSES.stop


def word_logits[Array: Any](first: Array) -> Array:
    """[words, OUTPUTS] -> [words]: is the word inside an answer?"""
    logits: Array = first[:, _INSIDE]
    return logits


def span_logits[Array: Any](first: Array, last: Array, ends: Any) -> Array:
    """-> [words, LONGEST]: is the span from word `i` to word `ends[i, j]` an answer?"""
    match = (first[:, None, _OPENS] * last[:, _CLOSES][ends]).sum(-1) / _MATCH**0.5
    logits: Array = first[:, LENGTH] + last[:, _END][ends] + match
    return logits
