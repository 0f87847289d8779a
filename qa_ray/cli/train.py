"""qa-ray train"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from qa_ray.cli.common import progress, say

if TYPE_CHECKING:
    from qa_ray.backends.bundle import Bundle
    from qa_ray.training.course import Course

TrainedTask = Literal["attention", "questions", "labels", "answers", "embeddings", "headlines"]


def train(
    task: Annotated[TrainedTask, typer.Argument(help="One model learns questions, labels and headlines together.")],
    data: Annotated[list[Path], typer.Option(exists=True, metavar="PATH", help="Digests or SQuAD's JSON. Repeatable.")],
    output: Annotated[Path, typer.Option(metavar="DIR", help="Where the bundle goes.")],
    pretraining: Annotated[
        list[Path] | None, typer.Option(exists=True, metavar="PATH", help="Data to see once, before --data.")
    ] = None,
    start: Annotated[
        Path | None,
        typer.Option(exists=True, metavar="DIR", help="A bundle to begin from, not the base model."),
    ] = None,
    config: Annotated[str, typer.Option(metavar="C", help="A shipped recipe, or a YAML file of changes.")] = "default",
    max_steps: Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after this many batches.")] = None,
) -> None:
    """Train a model bundle. The same command resumes an interrupted run."""
    from qa_ray.formats.corpora import read_corpus
    from qa_ray.nn.pretrained import quieten_transformers
    from qa_ray.training.course import plan_course
    from qa_ray.training.fit import refuse_to_overwrite
    from qa_ray.training.recipe import load_recipe
    from qa_ray.training.word_vectors import VectorRecipe, train_vectors

    quieten_transformers()
    refuse_to_overwrite(output)
    recipe = load_recipe(task, config)
    main, first = ([digest for path in paths for digest in read_corpus(path)] for paths in (data, pretraining or []))
    say(f"Learning from {len(main) + len(first):,} articles")
    if isinstance(recipe, VectorRecipe):
        bundle = train_vectors(recipe, first + main, output)
    else:
        bundle = _fit(plan_course(recipe, main, first), output, max_steps, start)
    say(f"Wrote {output}. Use it with --models {output}")
    print(json.dumps(bundle.manifest.metrics))


def _fit(course: "Course", output: Path, max_steps: int | None, start: Path | None) -> "Bundle":
    from qa_ray.backends.bundle import Bundle
    from qa_ray.training.fit import Report, fit

    with progress() as bar:
        steps = bar.add_task("Steps", total=None)

        def report(now: Report) -> None:
            bar.update(steps, completed=now.step, total=now.steps)
            if now.metrics:
                say(f"Step {now.step} of {now.steps}: " + ", ".join(f"{k} {v:.3f}" for k, v in now.metrics.items()))

        return fit(course, output, max_steps=max_steps, start=Bundle.open(start) if start else None, report=report)
