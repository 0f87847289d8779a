"""One run of `train` or `tune`: checking what it is given before Ray starts, and then handing it over."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qa_ray.backends.bundle import Bundle
from qa_ray.backends.models import Models, ModelSettings
from qa_ray.distributed.cluster import ray_cluster, refuse_job_scratch
from qa_ray.errors import InputError
from qa_ray.formats.corpora import read_corpus
from qa_ray.formats.reading import DEFAULT_READING, ReadOptions
from qa_ray.protocols import Task
from qa_ray.records import Digest
from qa_ray.training.blueprints import can_begin_from, draw_up
from qa_ray.training.fit import Report
from qa_ray.training.places import claimed, logs_of, refuse_to_overwrite
from qa_ray.training.recipe import FittedRecipe, load_settings, recipe_from
from qa_ray.training.search import draw_trials, with_trial
from qa_ray.training.split import Split, split
from qa_ray.training.sweep import Sweep, Trial
from qa_ray.training.word_vectors import VectorRecipe, train_vectors

if TYPE_CHECKING:
    from qa_ray.distributed.crews import Crew


@dataclass(frozen=True)
class Trained:
    bundle: Bundle
    start: Bundle | None = None
    validation: Sequence[Digest] = ()


@dataclass(frozen=True)
class TrainingRun:
    task: Task
    config: str
    data: Sequence[Path]
    pretraining: Sequence[Path]
    output: Path  # absolute, like `start` and `vectors`, since workers open it
    start: Path | None
    from_base: bool
    vectors: Path | None
    max_steps: int | None
    workers: int | None
    threads: int | None
    address: str | None
    say: Callable[[str], None]
    reading: ReadOptions = DEFAULT_READING

    def train(self, report: Callable[[Report], None]) -> Trained:
        refuse_job_scratch(self.output)
        refuse_to_overwrite(self.output)
        recipe = recipe_from(self.task, self._settings(), self.config)
        if isinstance(recipe, VectorRecipe):
            return Trained(train_vectors(recipe, self._read([*self.pretraining, *self.data]), self.output))
        start, articles = self._start(recipe), self._articles(recipe)
        self.say(
            f"Beginning from {start.folder if self.start and start else 'the shipped weights'}"
            if start
            else "Beginning with new weights"
        )
        with claimed(self.output), self._cluster(at_once=1) as crew:
            from qa_ray.distributed.training_flow import train_on_cluster

            if getattr(recipe, "vectors", None) == "corpus" and not start:
                self.say("Training word vectors on the articles")
            blueprint = draw_up(recipe, start, articles.learned_from, logs_of(self.output))
            train_on_cluster(blueprint, articles, self.output, crew, self.max_steps, report)
        return Trained(Bundle.open(self.output), start, articles.validation)

    def tune(self, draws: int | None, at_once: int | None, ended: Callable[[Trial], None]) -> tuple[Trained, Sweep]:
        refuse_job_scratch(self.output)
        refuse_to_overwrite(self.output)
        settings = self._settings()
        recipe = self._fitted(settings)
        trials = [Trial(number=n, settings=own) for n, own in enumerate(draw_trials(settings, draws, self.config), 1)]
        plans = {}
        for trial in trials:
            try:
                own = self._fitted(with_trial(settings, trial.settings))
                plans[trial.number] = own, self._start(own)
            except InputError as error:
                trial.status, trial.error = "failed", str(error)
        if not plans:
            raise InputError(trials[0].error)
        articles = self._articles(recipe)
        origins = [start and start.manifest.weights_sha256 for _, start in plans.values()]
        identity = repr((settings, [trial.settings for trial in trials], origins, articles.fingerprint, self.max_steps))

        with claimed(self.output):
            sweep = Sweep(output=self.output, identity=identity, trials=trials).resumed()
            waiting = sum(trial.status == "waiting" for trial in sweep.trials)
            self.say(f"{waiting} of {len(trials)} trials to run")
            if waiting:
                with self._cluster(at_once) as crew:
                    from qa_ray.distributed.tuning_flow import tune_on_cluster

                    tune_on_cluster(sweep, plans, articles, crew, self.max_steps, ended)
            bundle = sweep.conclude()
        return Trained(bundle, plans[sweep.ranked()[0].number][1], articles.validation), sweep

    def _settings(self) -> dict[str, Any]:
        settings = load_settings(self.task, self.config)
        if self.vectors:
            if self.start:
                raise InputError("Give --start or --vectors, not both: a bundle has its own word vectors.")
            if "vocabulary" not in settings:
                raise InputError("--vectors is for the papers' networks: add --config paper or paper-small.")
            settings["vectors"] = str(self.vectors)
        elif settings.get("vectors", "corpus") not in ("corpus", "random"):
            if not (path := Path(str(settings["vectors"])).absolute()).exists():
                raise InputError(f"vectors must be corpus, random, or a file or bundle of them. There is no {path}.")
            settings["vectors"] = str(path)
        return settings

    def _fitted(self, settings: dict[str, Any]) -> FittedRecipe:
        recipe = recipe_from(self.task, settings, self.config)
        if isinstance(recipe, VectorRecipe):
            raise InputError("fastText has no validation loss to rank trials by. Tune the default embedder instead.")
        return recipe

    def _start(self, recipe: FittedRecipe) -> Bundle | None:
        if self.start and self.from_base:
            raise InputError("Give --start or --from-base, not both.")
        start = Bundle.open(self.start) if self.start else Models(ModelSettings()).bundle(self.task)
        if not self.from_base and can_begin_from(start, recipe):
            return start
        if self.start:
            raise InputError(f"{self.start} has another network, base, rank or shape than the recipe.")
        return None

    def _articles(self, recipe: FittedRecipe) -> Split:
        articles = split(self.task, self._read(self.data), self._read(self.pretraining), recipe.validation_share)
        self.say(f"Articles: {len(articles.learned_from):,} to learn from, {len(articles.validation):,} kept aside")
        return articles

    @contextmanager
    def _cluster(self, at_once: int | None) -> Iterator[Crew]:
        with ray_cluster(self.address, quiet=True):
            from qa_ray.distributed.crews import plan_crew
            from qa_ray.distributed.nodes import check_nodes
            from qa_ray.distributed.quiet import quiet_ray

            crew = plan_crew(self.workers, self.threads, at_once)
            if self.address is not None:
                check_nodes([logs_of(self.output)])
            self.say(f"Training on {crew.describe()}. TensorBoard's curves go to {logs_of(self.output)}")
            with quiet_ray():
                yield crew

    def _read(self, paths: Sequence[Path]) -> list[Digest]:
        return [digest for path in paths for digest in read_corpus(path, self.reading)]
