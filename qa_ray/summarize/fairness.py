"""Fairness to the story: no allegation, denial or plan is told as a fact, nor one person's words as another's.

The article's words are all that a model may use, so what is left to lose is the word that qualifies them.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from qa_ray.records import Span
from qa_ray.terms import is_function_word, is_past, roots, stem, terms, word_list
from qa_ray.text import index_at, plain, sentence_around, sentences

_LOADED = word_list("loaded")
_BETWEEN = re.compile(r"[a-z]+ly|yet|even|ever|soon|then|just|later|first")  # between a qualifier and its verb
_NAME = r"[A-Z][\w-]+(?: [A-Z][\w-]+)*"
_SAYS = r"(?:say|says|said|saying|tell|tells|told|telling|added|(?:warn|insist)(?:s|ed)?|(?:argue|blame)[sd]?)"
_QUOTED = re.compile(rf"\b(?:did|does|do) (?:[a-z]+ )*({_NAME}) {_SAYS}\b|according to ({_NAME})")
# Who speaks, with any title and apposition: "Mayor Ada Quill, who chairs it, said", or "said the mayor, Ada Quill".
_SPEAKER = re.compile(rf"""(?<![^,"])[^,"]+(?:, [^,"]+,|,)? {_SAYS}\b|(?:(?<=[,"] )said|ccording to) [^"]+""")
_PRONOUN_SAYS = re.compile(rf"\b(?:[Hh]e|[Ss]he|[Tt]hey) (?:\w+ )?{_SAYS}\b")
_A_NAME = re.compile(r" [A-Z][a-z]")
_NOWHERE = r"(?!)"


class _Qualifier(NamedTuple):
    """Patterns over a sentence's terms, in lower case."""

    of_verb: re.Pattern[str]  # qualifies the verb that follows it
    of_clause: re.Pattern[str]  # qualifies every deed that follows it
    of_sentence: re.Pattern[str]  # qualifies those before it too
    kept: re.Pattern[str]  # what a written text must have, to speak of any of these

    @classmethod
    def of(cls, *, verb: str, clause: str = _NOWHERE, sentence: str = _NOWHERE, kept: str) -> _Qualifier:
        return cls(*(re.compile(rf"\b(?:{pattern})\b") for pattern in (verb, clause, sentence, kept)))


_CASE = r"(?:prosecutors?|lawsuit|suit|complaint|indictment|affidavit|plaintiffs?)"
_ALLEGED = _Qualifier.of(
    verb=r"(?:accus|suspect)\w+ (?:\w+ ){0,5}?of|charged (?:\w+ ){0,3}?with|on suspicion of",
    clause=r"alleg(?:ed|edly|ing)|(?:claim|claims|claimed|allegations?) that",
    sentence=rf"alleges?|{_CASE} (?:{_SAYS}|claim\w*)|according to (?:\w+ ){{0,2}}{_CASE}",
    kept=rf"(?:alleg|accus|suspect|suspicio|claim|charg|den[iy]|believ|sue|arrest)\w*|says?|said|{_CASE}|according",
)
_DENIED = _Qualifier.of(
    verb=r"not(?! only| just)(?! (?:\w+ ){1,3}until)|never|no plans? to|den(?:y|ies|ied)|(?:refus|declin|fail)\w+ to"
    r"|rul\w+ out|(?:voted|decided) against",
    clause=r"den(?:y|ies|ied) (?:(?:\w+ ){0,4}that|he|she|it|they)|no (?:evidence|proof|sign)"
    r"|(?:dismiss|reject)\w+ (?:\w+ ){0,3}(?:report|claim|rumou?r)s?",
    kept=r"not?|never|without|against|yet|false"
    r"|(?:den[iy]|refus|declin|fail|rul|reject|dismiss|claim|clear|alleg|accus)\w*",
)
_INTENDS = r"(?:plan(?:s|ned|ning)?|aims?|(?:expect|intend|promis|schedul)\w*)"
_WISHES = r"(?:hop(?:es?|ed|ing)|(?:propos|threat|want|consider)\w*)"
_POSSIBLE = _Qualifier.of(
    verb=rf"could|may|might|{_WISHES} to|(?:consider|propos)(?:ed|es|s|ing)",
    kept=rf"can|could|may|might|would|possibl\w+|{_WISHES}|{_INTENDS}",
)
_PLANNED = _Qualifier.of(
    verb=rf"will|would|{_INTENDS} to|(?:is|are) (?:set|due|likely) to",
    kept=rf"will|set|due|likely|{_POSSIBLE.kept.pattern}",
)


def drops_a_qualifier(written: str, text: str, answer: Span | None = None) -> bool:
    """`answer` is a question's; a headline has none.

    A word is judged by the answer's sentence if that has it, and otherwise by all the sentences that do.
    """
    words = terms(written)
    said = " ".join(words).lower()
    own, every = [sentence_around(text, answer).of(text)] if answer else [], [s.of(text) for s in sentences(text)]
    for place, word in enumerate(words):
        if is_function_word(word) or not word.islower() or "say" in roots(word):
            continue
        uses = _uses(stem(word), own) or _uses(stem(word), every)
        for qualifier in frozenset.intersection(*uses) if uses else ():
            if not qualifier.kept.search(said) and _asserts(words, place, qualifier, in_headline=not answer):
                return True
    return False


def misquotes(question: str, text: str, answer: Span) -> bool:
    """It asks what someone said, and the article gives the answer to another."""
    if not (quoted := _QUOTED.search(plain(question))):
        return False
    sentence = sentence_around(text, answer)
    said = plain(sentence.of(text))
    speakers = " ".join(_SPEAKER.findall(said))
    if _PRONOUN_SAYS.search(speakers):
        found = sentences(text)
        speakers = f"{plain(found[max(0, index_at(found, sentence.start) - 1)].of(text))} {speakers}"
    return bool(_A_NAME.search(speakers)) and set(terms(quoted[1] or quoted[2])).isdisjoint(terms(speakers))


def _asserts(words: list[str], place: int, qualifier: _Qualifier, in_headline: bool) -> bool:
    """A headline tells the past in the present tense and the future with "to". A question tells the past with "did"."""
    if qualifier not in (_PLANNED, _POSSIBLE):
        return True
    if words[place].endswith("ing"):
        return False
    if re.search(r"\bto(?: be)?$", " ".join(words[:place])):
        return in_headline and qualifier is _POSSIBLE
    is_done = "did" in words[:place] or (is_past(words[place]) and "be" not in words[:place])
    return in_headline or is_done or (qualifier is _POSSIBLE and "will" in words)


def _uses(root: str, said: list[str]) -> list[frozenset[_Qualifier]]:
    return [use for sentence in said for use in _qualified(sentence).get(root, ())]


@lru_cache(maxsize=8192)
def _qualified(sentence: str) -> dict[str, list[frozenset[_Qualifier]]]:
    """For each stem, what qualifies each of its uses."""
    words = [term.lower() for term in terms(sentence)]
    scopes = {qualifier: set(_scope(qualifier, words)) for qualifier in (_ALLEGED, _DENIED, _POSSIBLE, _PLANNED)}
    uses: dict[str, list[frozenset[_Qualifier]]] = {}
    for place, word in enumerate(words):
        uses.setdefault(stem(word), []).append(frozenset(kind for kind, scope in scopes.items() if place in scope))
    return uses


def _scope(qualifier: _Qualifier, words: list[str]) -> Iterator[int]:
    said = " ".join(words)

    def after(found: re.Match[str]) -> range:
        return range(said.count(" ", 0, found.end()) + 1, len(words))

    for found in qualifier.of_verb.finditer(said):
        verbs = (n for n in after(found) if not is_function_word(words[n]) and not _BETWEEN.fullmatch(words[n]))
        yield next(verbs, -1)
    clauses = [after(found) for found in qualifier.of_clause.finditer(said)]
    for clause in [range(len(words))] if qualifier.of_sentence.search(said) else clauses:
        yield from (n for n in clause if is_past(words[n]) or not roots(words[n]).isdisjoint(_LOADED))
