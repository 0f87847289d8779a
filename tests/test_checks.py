import pytest

from qa_ray.grounding import Vocabulary
from qa_ray.records import Pair, Span
from qa_ray.summarize import checks
from qa_ray.summarize.bounds import well_bounded
from qa_ray.summarize.labels import is_fair, plain_label


@pytest.mark.parametrize(
    ("written", "invented"),
    [
        ("Why is Port Averly replacing its ferries?", []),
        ("Which of Port Averly's ferries broke?", []),
        ("What did Ines Calloway say?", []),
        ("Why is New Orleans replacing its ferries?", ["New", "Orleans"]),
        ("Orleans ferry cost", ["Orleans"]),
        ("What will the 4 ferries cost in 2030?", ["4", "2030"]),
        ("Why do the ferries cost £84 million, or 35%?", ["£84", "35%"]),
        ("Was the informant responsible?", ["informant", "responsible"]),
        ("What did Mayor Osei say?", ["Mayor Osei"]),
        ("What did Mayor Calloway say about the Grant?", ["Grant"]),
        ("Why will four ferries cost $3.25?", ["four", "$3.25"]),
        ("Who is accused of the alleged fraud?", ["accused", "alleged", "fraud"]),
        ("Why didn't the council vote?", ["not"]),
    ],
)
def test_inventions(ferry, written, invented):
    assert Vocabulary(ferry).inventions(written, "questions") == invented


def test_a_headline_may_add_less_than_a_question(ferry):
    assert Vocabulary(ferry).inventions("Calloway took money", "headlines") == ["took", "money"]


def test_only_inflections_are_the_same_word():
    source = Vocabulary("The executive won, and stopped the ferries.")
    assert source.inventions("Who wins by stopping a ferry and is executed?", "questions") == ["executed"]


def test_only_names_get_accents():
    assert Vocabulary("Talks resumed à la carte over a résumé.").respell("a talks resume") == "a talks resume"


def test_accents_are_restored(ferry):
    assert Vocabulary(ferry).respell("Ines Calloway's plan") == "Inés Calloway's plan"


@pytest.mark.parametrize(
    ("question", "answer", "fault"),
    [
        ("Who will build the new ferries?", "Halden Marine", None),
        ("Why did Dmitri Osei say he voted against the plan?", "the fare increase", None),
        ("Who will build the new ferries", "Halden Marine", checks.MALFORMED),
        ("Who will build the ferries and build the ferries?", "Halden Marine", checks.MALFORMED),
        ("Who will build the Boston ferries?", "Halden Marine", checks.INVENTED),
        ("What did she say about the repairs?", "could no longer justify", checks.UNCLEAR),
        ("Which ferries did she replace?", "diesel", checks.UNCLEAR),
        ("Which Halden Marine shipyard will build the ferries?", "Halden Marine", checks.GIVES_AWAY),
        ("How many passengers will the 450 ferries carry?", "450", checks.GIVES_AWAY),
    ],
)
def test_question_faults(ferry, question, answer, fault):
    assert checks.question_fault(question, answer, ferry) == fault


@pytest.mark.parametrize(
    ("question", "answer", "fault"),
    [
        ("Which shipyard won the work?", "by Halden Marine", checks.REPEATS),
        ("Who is building the new ferries?", "a shipyard", checks.REPEATS),
        ("Where will the new ferries be built?", "Tolbrook", None),
    ],
)
def test_repeats(question, answer, fault):
    kept = [Pair(question="Who will build the new ferries?", answer="Halden Marine", start=0, end=13)]
    assert checks.repeat_fault(question, answer, kept) == fault


@pytest.mark.parametrize(
    ("question", "answer", "fault"),
    [
        ("Why will the Tolbrook bridge close?", "a frayed cable", None),
        ("Why will the Tolbrook bridge close?", "the town's only crossing", checks.WRONG_KIND),
        ("When will the Tolbrook bridge close?", "three weeks", None),
        ("How long will the Tolbrook bridge close?", "three weeks", checks.WRONG_KIND),
        ("How much do engineers owe Tolbrook?", "so much", checks.WRONG_KIND),
        ("When will engineers owe Tolbrook?", "so much", checks.WRONG_KIND),
    ],
)
def test_an_answer_is_of_the_kind_that_is_asked_for(question, answer, fault):
    text = "The Tolbrook bridge, the town's only crossing, will close in three weeks because of a frayed cable."
    text += " Engineers owe so much."
    assert checks.story_fault(question, Span(text.index(answer), text.index(answer) + len(answer)), text) == fault


@pytest.mark.parametrize(
    ("proposed", "bounded"),
    [
        ("$84 million", "$84 million"),
        ("$84", None),
        ("Judge Ada", None),
        ("spent on the", None),
        ("it", None),
        ("May", "May"),
        ("the U.S.", "the U.S."),
        ("José", None),
        ("John F", None),
        ("20 degrees", "-20 degrees"),
        ("500 crore", "₹500 crore"),
        ("9 days", "up to 9 days"),
        ('called it "a disgrace', 'called it "a disgrace"'),
        ('a disgrace" on Monday', '"a disgrace" on Monday'),
        ("the bay (Kestrel", None),
    ],
)
def test_answers_are_well_bounded(proposed, bounded):
    text = 'Judge Ada Quill called it "a disgrace" on Monday that $84 million was spent on the bay (Kestrel Bay).'
    text += " In May, José Muñoz and John F. Lake took ₹500 crore to the U.S. at -20 degrees for up to 9 days."
    found = well_bounded(text, Span(text.index(proposed), text.index(proposed) + len(proposed)))
    assert (found and found.of(text)) == bounded


@pytest.mark.parametrize(
    ("question", "label", "fair"),
    [
        ("Why is Port Averly replacing its ferries?", "Port Averly ferry replacement reason", True),
        ("When did Ada Quill die?", "Ada Quill's death date", True),
        ("Who confirmed Ada Quill's death?", "Ada Quill's death cause", False),
        ("How many times did councillors ask Quill?", "number of councillors asking Quill", False),
        ("How many ferries has Tolbrook lost?", "number of Tolbrook ferries lost", True),
        ("Who did Ada Quill meet?", "Quill meeting date", False),
        ("Which towns have not banned fireworks?", "towns that banned fireworks", False),
        ("Which towns have banned fireworks?", "towns that allowed fireworks", False),
        ("What did Quill say about the rising cost of ferry repairs?", "Quill's view", False),
    ],
)
def test_fair_labels(question, label, fair):
    assert is_fair(label, question) == fair


@pytest.mark.parametrize(
    ("question", "label"),
    [
        ("When did May resign?", "when did May resign"),
        ("How many ferries are out of service?", "how many ferries are out of service"),
        ("Who scored the winning goal?", "who scored the winning goal"),
        ("Tolbrook voted for whom?", "Tolbrook voted for whom"),
    ],
)
def test_plain_labels(question, label):
    assert plain_label(question) == label
