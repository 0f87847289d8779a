"""How much each step kept and dropped, and why. A tally goes by stage, and by KEPT or the reason for the drop."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from qa_ray.formats.query_logs import MALFORMED, NOT_UTF8, UNREADABLE
from qa_ray.tally import Tally

KEPT = "kept"
PLACES = "places"  # in place of a step: where the first malformed rows lie


class Stage(StrEnum):
    """In order. Each name ends with what it counts."""

    READ = "Read the log: rows"
    SCREEN = "Screen: rows"
    JOIN = "Join to articles: rows"
    QUESTIONS = "Find questions: distinct queries"
    CLUSTER = "Cluster: clusters"
    VOTE = "Read and vote: clusters"
    DIGESTS = "Write digests: articles"


NO_SUCH_PAGE = "their page is not among the articles"
NO_FIT = "fit no article"
NOT_A_QUESTION = "not questions, so only possible labels"
UNANSWERED = "not answered by the article, so listed as unanswered"
UNUSABLE = "could not be read, so written as errors"
BROKEN = "could not be mined, so written as errors; another run tries them again"
FAILED = (UNUSABLE, BROKEN)
_ADVICE = {
    NO_SUCH_PAGE: "The log's pages must be the articles' URLs or ids. Check --page-column and the articles' `url`.",
    NO_FIT: "The log names no pages, and its queries are about other things than these articles.",
    NOT_A_QUESTION: "Only about one query in a hundred is a question: export more rows, or a longer period.",
    UNANSWERED: "Each digest lists its readers' questions in `unanswered`.",
    NOT_UTF8: "Save the log as CSV in UTF-8.",
    MALFORMED: "Check the log's separator and --count-column.",
}
_PLACES_SHOWN = 5


def summary(tally: Tally) -> dict[str, Any]:
    """The report as JSON values."""
    steps = []
    for stage in Stage:
        step, _, unit = stage.partition(": ")
        dropped = {why: count for (at, why), count in tally.items() if at == stage and why != KEPT and count}
        dropped = dict(sorted(dropped.items(), key=lambda item: (-item[1], item[0])))
        steps.append({"step": step, "unit": unit, KEPT: tally[stage, KEPT], "dropped": dropped})
    places = sorted((place for at, place in tally if at == PLACES), key=lambda place: (len(place), place))
    return {
        "digests": tally[Stage.DIGESTS, KEPT],
        "pairs": tally[Stage.VOTE, KEPT],
        "failures": sum(tally[Stage.READ, why] for why in UNREADABLE)
        + sum(tally[Stage.DIGESTS, why] for why in FAILED),
        "steps": steps,
        "first_malformed": places[:_PLACES_SHOWN],
    }


def describe(report: dict[str, Any]) -> Iterator[str]:
    for step in report["steps"]:
        yield f"{step['step']}: kept {step[KEPT]:,} of {step[KEPT] + sum(step['dropped'].values()):,} {step['unit']}"
        yield from (f"  {count:>9,}  {why}" for why, count in step["dropped"].items())
    if report["first_malformed"]:
        yield f"Could not read: {', '.join(report['first_malformed'])}"
    if not report["pairs"]:
        yield f"No pairs. {_why_empty(report['steps'])}"


def _why_empty(steps: list[dict[str, Any]]) -> str:
    """By the first step that kept nothing or, if that was given nothing, by the articles that never reached it."""
    first = next(step for step in steps if not step[KEPT])
    if first is steps[0] and not first["dropped"]:
        return "The log has no rows."
    step = first if first["dropped"] else steps[-1]
    why = next(iter(step["dropped"]), "")
    advice = _ADVICE.get(why, "The filters are settings of --config." if "(" in why else "")
    return f"Nothing passed the step {step['step']!r}; most of its {step['unit']}: {why}. {advice}".strip()
