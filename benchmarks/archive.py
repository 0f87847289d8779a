"""An archive through `batch`, killing a worker or the driver again and again: python benchmarks/archive.py ARTICLES DIR

Further arguments go to `batch`. It fails if an article is lost or doubled, or if a finished part is written again.
"""

import os
import signal
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import psutil
from processes import QA_RAY, gigabytes, report

from qa_ray import Article
from qa_ray.formats.catalog import Catalog
from qa_ray.formats.parquet import read_parquet
from qa_ray.summarize.intake import admit

KILLS = 6


def kill_a_worker(driver: psutil.Process) -> None:
    for child in driver.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "Summarizer" in " ".join(child.cmdline()):
                return child.kill()
    raise SystemExit("Found no worker to kill.")


def main(articles: str, output: Path, options: list[str]) -> None:
    def start() -> psutil.Popen:
        return psutil.Popen([*QA_RAY, "batch", articles, "--output", output, *options], start_new_session=True)

    catalog, began, driver = Catalog([articles]), time.monotonic(), start()
    finished, kills, victims, peak = dict[Path, int](), Counter[str](), cycle(("workers", "drivers")), 0.0
    while driver.poll() is None:
        time.sleep(7)
        peak = max(peak, gigabytes(driver))
        for receipt in output.glob(".qa-ray/part-*.json"):
            finished.setdefault(part := output / f"{receipt.stem}.parquet", part.stat().st_mtime_ns)
        if kills.total() < min(KILLS, len(finished) * (KILLS + 1) // catalog.part_count):
            kills[victim := next(victims)] += 1
            if victim == "workers":
                kill_a_worker(driver)
            else:
                os.killpg(driver.pid, signal.SIGKILL)
                driver.wait()
                driver = start()

    admitted = (admit(record, 1, False) if isinstance(record, Article) else record for record in catalog)
    given = Counter((digest.id, digest.text) for digest in admitted)  # a failed one has no text
    rows = (row for part in output.glob("*.parquet") for row in read_parquet(part))
    found = Counter((row.get("id"), row.get("text", "")) for row in rows)
    faults = {
        "lost": (given - found).total(),
        "doubled": (found - given).total(),
        "parts_redone": sum(part.stat().st_mtime_ns != when for part, when in finished.items()),
    }
    report("archive", {"articles": len(catalog), "minutes": (time.monotonic() - began) / 60, "peak_gb": peak} | faults)
    report("killed", kills)
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
