"""Train and score every row of the papers' tables: python benchmarks/papers.py DATA [TABLE...]

Rows are in papers.yaml. Each row's figures go into papers.json, and into the tables of docs/papers.md. A row that
papers.json has with the same settings is passed over, and an interrupted one resumes.
docs/papers.md says what DATA holds.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import torch
import yaml
from papers_scores import SCORES

from qa_ray.backends.bundle import Bundle
from qa_ray.backends.models import Models, ModelSettings
from qa_ray.files import staged
from qa_ray.formats.corpora import read_corpus
from qa_ray.protocols import Task
from qa_ray.training.blueprints import draw_up
from qa_ray.training.course import plan_here
from qa_ray.training.fingerprint import text_hash
from qa_ray.training.fit import fit
from qa_ray.training.places import logs_of
from qa_ray.training.recipe import changed, load_recipe
from qa_ray.training.split import split
from qa_ray.training.word_vectors import VectorRecipe, train_vectors

HERE = Path(__file__).parent
TABLES = yaml.safe_load((HERE / "papers.yaml").read_bytes())
CORES = os.cpu_count() or 1
VECTOR_TEXTS = ("digests/train.jsonl.gz", "news/headlines-train.jsonl.gz", "squad-without-du.json")
VECTOR_SETTINGS = {"extends": "paper-small", "epochs": 5, "least_count": 3, "threads": CORES}


class Row(NamedTuple):
    table: str
    title: str
    recipe: str  # as JSON


def data_file(name: str, options: argparse.Namespace) -> Path:
    """Du's test articles come from SQuAD's training set, so there is a copy of that without them."""
    if name != "squad-without-du.json":
        return options.data / name
    if not (copy := options.runs / name).exists():
        left_out = (options.data / "squad/du2017-test-titles.txt").read_text(encoding="utf-8").split()
        squad = json.loads(gzip.decompress((options.data / "squad/train-v1.1.json.gz").read_bytes()))
        with staged(copy) as draft:
            draft.write_text(json.dumps({"data": [a for a in squad["data"] if a["title"] not in left_out]}))
    return copy


def train_on_ray(task: Task, config: Path, data: list[Path], output: Path, threads: int, log: TextIO) -> None:
    command = [sys.executable, "-m", "qa_ray", "train", task, "--config", config, "--output", output]
    command += [f"--threads={threads}", *(f"--data={path}" for path in data)]
    subprocess.run(command, check=True, stdout=log, stderr=log)


def train_here(task: Task, config: Path, data: list[Path], output: Path, threads: int, log: TextIO) -> None:
    """The same split, batches and `fit()`, in this process."""
    torch.set_num_threads(threads)
    recipe, digests = load_recipe(task, str(config)), [digest for path in data for digest in read_corpus(path)]
    if isinstance(recipe, VectorRecipe):
        train_vectors(recipe, digests, output)
    else:
        articles = split(task, digests, [], recipe.validation_share)
        blueprint = draw_up(recipe, None, articles.learned_from, logs_of(output))
        fit(*plan_here(blueprint, articles), output, report=lambda report: print(report, file=log, flush=True))


def train(task: Task, settings: dict[str, Any], data: list[Path], output: Path, options: argparse.Namespace) -> float:
    """Minutes that it took, over all the runs that it needed."""
    config, clock = output.with_suffix(".yaml"), output.with_suffix(".seconds")
    seconds = float(clock.read_text()) if clock.exists() else 0.0
    if not output.exists():
        config.write_text(yaml.safe_dump(settings))
        began = time.monotonic()
        try:
            with output.with_suffix(".log").open("a") as log:
                (train_here if options.without_ray else train_on_ray)(task, config, data, output, options.threads, log)
        finally:
            clock.write_text(str(seconds := seconds + time.monotonic() - began))
    return round(seconds / 60, 1)


def hardware(threads: int) -> str:
    if torch.cuda.is_available():
        return torch.cuda.get_device_name().removeprefix("NVIDIA ")
    return "1 core" if threads == 1 else f"{threads} cores"


def run_row(row: Row, options: argparse.Namespace) -> dict[str, Any]:
    table, settings = TABLES[row.table], json.loads(row.recipe)
    task, data, threads = table["task"], [data_file(table["train"], options)], options.threads
    output, vectors = options.runs / f"{task}-{text_hash(row.recipe)[:8]}", str(options.runs / "vectors")
    minutes = train(task, {"extends": "paper-small", "vectors": vectors} | settings, data, output, options)
    bundle, test = Bundle.open(output), read_corpus(options.data / table["test"])
    figures = SCORES[task](Models(ModelSettings(models=output, threads=threads)), test)
    weights = sum(weight.size for name, weight in bundle.weights().items() if name not in ("words", "vectors"))
    steps = f"{bundle.manifest.metrics['step']:,.0f} of {bundle.manifest.settings['steps']:,}"
    costs = {"Weights": f"{weights / 1e6:.2f} M", "Best step": steps, "Minutes": minutes, "On": hardware(threads)}
    rounded = {name: round(float(value), 4) for name, value in figures.items()}
    return {"figures": rounded, "validation_loss": bundle.manifest.metrics["validation_loss"]} | costs


def markdown(table: dict[str, Any], results: dict[str, Any]) -> str:
    costs = ("Weights", "Best step", "Minutes", "On")
    lines = [["Row", *table["figures"].values(), *costs], ["---"] * (1 + len(table["figures"]) + len(costs))]
    for name, row in table["rows"].items():
        found, theirs = results.get(name), row.get("paper", {})
        ours = found["figures"] if found else {}
        figures = [
            (f"**{ours[key]:.{3 if key == 'auc' else 2}f}**" if key in ours else "not run")
            + (f" ({theirs[key]})" if key in theirs else "")
            for key in table["figures"]
        ]
        lines.append([name, *figures, *(str(found[cost]) if found else "" for cost in costs)])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def publish(results: dict[str, Any], options: argparse.Namespace) -> None:
    options.results.write_text(json.dumps(results, indent=1) + "\n")
    if options.results == HERE / "papers.json":
        page = HERE.parent / "docs" / "papers.md"
        text = page.read_text(encoding="utf-8")
        for name, table in TABLES.items():
            shown = markdown(table, results.get(name, {}))
            text = re.sub(rf"(?<=<!-- {name} -->\n\n)(?:\|.*\n)+", shown, text)
        page.write_text(text, encoding="utf-8")


def rows_to_run(results: dict[str, Any], options: argparse.Namespace) -> Iterator[Row]:
    for name in options.tables or TABLES:
        table, done = TABLES[name], results.get(name, {})
        for title, row in table["rows"].items():
            vectors = {"vectors": str(options.vectors.absolute())} if options.vectors else {}
            changes = changed(vectors | table.get("settings", {}), row.get("settings", {}))
            recipe = load_recipe(table["task"], "paper-small", **changes).model_dump_json(exclude_defaults=True)
            if re.search(options.rows, title) and done.get(title, {}).get("recipe") != recipe:
                yield Row(name, title, recipe)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(TABLES)}; all by default")
    parser.add_argument("--rows", default="", metavar="REGEX", help="only the rows whose names match")
    parser.add_argument("--runs", type=Path, default=Path("runs/papers"), help="for the bundles")
    parser.add_argument(
        "--results", type=Path, default=HERE / "papers.json", help="name a new file, and a new --runs, to rerun all"
    )
    parser.add_argument("--vectors", type=Path, help="a fastText or GloVe file, in place of vectors trained on DATA")
    parser.add_argument("--threads", type=int, default=1, help="of each row; as many rows as fit run side by side")
    parser.add_argument("--without-ray", action="store_true", help="call fit() in each row's own process")
    options = parser.parse_intermixed_args()
    options.runs.mkdir(parents=True, exist_ok=True)
    results = json.loads(options.results.read_bytes()) if options.results.exists() else {}

    # The longest first, so that no core is left with one at the end.
    if waiting := sorted(rows_to_run(results, options), key=lambda row: -json.loads(row.recipe)["epochs"]):
        texts = [data_file(name, options) for name in VECTOR_TEXTS]
        if not options.vectors:
            train("embeddings", VECTOR_SETTINGS, texts, options.runs / "vectors", options)
    with ProcessPoolExecutor(max(1, CORES // options.threads), get_context("spawn")) as pool:
        runs = {pool.submit(run_row, row, options): row for row in waiting}
        for ended in as_completed(runs):
            row = runs[ended]
            print(f"{row.table}: {row.title}: {ended.exception() or ended.result()}", file=sys.stderr)
            if not ended.exception():
                results.setdefault(row.table, {})[row.title] = ended.result() | {"recipe": row.recipe}
                publish(results, options)
    publish(results, options)
    for name in options.tables or TABLES:
        print(markdown(TABLES[name], results.get(name, {})))
    sys.exit(any(ended.exception() for ended in runs))


if __name__ == "__main__":
    main()
