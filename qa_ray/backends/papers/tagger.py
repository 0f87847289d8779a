"""Parts of speech, from HanTa."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from qa_ray.backends.papers.lexicon import SPECIAL

# The British National Corpus's C5 set. Bundles depend on this order.
_C5 = """UNC AJ0 AJC AJS AT0 AV0 AVP AVQ CJC CJS CJT CRD DPS DT0 DTQ EX0 ITJ NN0 NN1 NN2 NP0 ORD PNI PNP PNQ PNX POS PRF
PRP PUL PUN PUQ PUR TO0 VBB VBD VBG VBI VBN VBZ VDB VDD VDG VDI VDN VDZ VHB VHD VHG VHI VHN VHZ VM0 VVB VVD VVG VVI
VVN VVZ XX0 ZZ0"""
_TAG_IDS = {tag: number for number, tag in enumerate(_C5.split())}
_SENTENCE_ENDS = (".", "?", "!", *SPECIAL)


def tag_ids(forms: Sequence[str], wanted: bool) -> list[int]:
    """Tagging costs more than the rest of reading, so a network that does without gets zeros."""
    if not wanted:
        return [0] * len(forms)
    tags: list[int] = []
    for place, form in enumerate(forms, 1):
        if form in _SENTENCE_ENDS or place == len(forms):
            tags += _tagged(tuple(forms[len(tags) : place]))
    return tags


@lru_cache(maxsize=256)
def _tagged(sentence: tuple[str, ...]) -> list[int]:
    return [_TAG_IDS.get(tag, 0) for tag in _tagger().tag_sent(list(sentence), taglevel=0)]


@cache
def _tagger() -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # Given a bare name, it would first unpickle any such file in the working directory.
    tagger = HanoverTagger(str(files("HanTa") / "morphmodel_en.pgz"))
    tagger.analyze_forward = lru_cache(maxsize=100_000)(tagger.analyze_forward)  # a rare word's, at every mention
    return tagger
