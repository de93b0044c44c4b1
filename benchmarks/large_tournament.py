"""Time the loading and the report of a tournament of a million rows, and measure their memory.

The folder is a real one's, with more runs and made-up results. It is read in a new process.
"""

import argparse
import itertools
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from edsgym import registry
from edsgym.tournament.schedule import Schedule, digest
from edsgym.tournament.store import Store
from edsgym.tournament.table import Row


def fill(folder: Path, rows: int) -> None:
    games, chance = registry.select(None), random.Random(0)
    runs = -(-rows // len(Schedule(None, games, None, 1, None, None, 0)))
    schedule, store = Schedule(None, games, None, runs, None, None, 0), Store(folder)
    with store.locked():
        _, table = store.admit(schedule.plan(), ())
        for key in itertools.islice(schedule.keys(), rows):
            result = chance.choice(["win", "loss"]), chance.randrange(99), chance.randrange(2000)
            table.rows[key] = Row(*key, digest(0, *key[1:]), *result)
        store.rewrite(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder), args.rows)
        started = time.perf_counter()
        command = [sys.executable, "-m", "edsgym", "report", folder]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{args.rows:,} rows: {seconds:.1f} s, {cpu:.1f} s of CPU time, {gigabytes:.2f} GB")


if __name__ == "__main__":
    main()
