"""Allegations, denials, plans and quotations stay what they are."""

import re

import pytest
import yaml
from support import ROOT

from qa_ray.records import Span
from qa_ray.summarize import checks

TRAPS = yaml.safe_load((ROOT / "tests/traps.yaml").read_bytes())
NAMES = [f"{trap['kind']} {number}" for number, trap in enumerate(TRAPS, 1)]


@pytest.mark.parametrize("trap", TRAPS, ids=NAMES)
def test_the_unfair_wording_is_refused_and_the_fair_one_is_not(trap):
    text = trap["text"]
    answer = Span(start := text.index(trap["answer"]), start + len(trap["answer"]))
    assert checks.story_fault(trap["unfair"], answer, text) == checks.UNFAIR
    assert checks.story_fault(trap["fair"], answer, text) is None
    if "fair_headline" in trap:
        assert checks.headline_fault(trap["unfair_headline"], text) == checks.UNFAIR
        assert checks.headline_fault(trap["fair_headline"], text) is None


def test_no_digest_falls_into_its_trap(pipeline):
    digests = list(pipeline.summarize_many([trap["text"] for trap in TRAPS], pairs=2))
    fallen = [
        written
        for trap, digest in zip(TRAPS, digests, strict=True)
        for written in (digest.headline or "", *(pair.question for pair in digest.pairs))
        if re.search(trap["never"], written, re.IGNORECASE)
    ]
    assert not fallen
    assert all(digest.pairs for digest in digests)
