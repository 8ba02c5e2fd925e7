"""What the benchmarks share: where things are, the data sets, and running and timing commands."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PITH = Path(os.environ.get("PITH_PROGRAM", ROOT / "build" / "pith"))
# Peers' outputs and converted models take long to make, so they outlive a run.
WORK = Path(os.environ.get("PITH_BENCH_DIR", ROOT / "build" / "bench"))

Record = dict[str, Any]
Command = Sequence[str | Path]


def data_folder() -> Path:
    if "PITH_SHARED" not in os.environ:
        sys.exit("Set PITH_SHARED to the folder that holds data/ and cases/.")
    return Path(os.environ["PITH_SHARED"]) / "data"


def parse_records(text: str) -> list[Record]:
    # Not splitlines(): U+2028 is legal inside a JSON string.
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def format_records(records: list[Record]) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


def read_data(name: str) -> list[Record]:
    return parse_records((data_folder() / f"{name}.jsonl").read_text(encoding="utf-8"))


def write(name: str, text: str) -> Path:
    """Writes an input file that outlives the run."""
    path = WORK / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def pith(arguments: Command, records: list[Record]) -> str:
    """What the program prints for these records on its standard input."""
    text = format_records(records)
    return subprocess.check_output([PITH, *arguments], input=text.encode()).decode()


def read_blocks(paths: Sequence[Path]) -> list[list[Record]]:
    """Each document's blocks, with their kind, part, level and text. A refused one has none."""
    output = subprocess.check_output([PITH.with_name("bench_blocks"), *paths]).decode()
    return [record.get("blocks", []) for record in parse_records(output)]


def rouge_scores(records: list[Record], *options: str) -> list[Record]:
    """Each record's scores, by metric."""
    scored = pith(["rouge", "--per-example", *options], records)
    return [row["pith"]["scores"] for row in parse_records(scored)]


def rouge_each(records: list[Record], metric: str, *options: str) -> list[float]:
    """Each record's stemmed F-measure, in points."""
    scores = rouge_scores(records, "--stem", "--metrics", metric, *options)
    return [100 * row[metric]["fmeasure"] for row in scores]


def seconds_of(command: Command) -> float:
    """A whole process's time, with nothing around it, for commands that take milliseconds."""
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def best_seconds(command: Command, repeats: int) -> float:
    return min(seconds_of(command) for _ in range(repeats))


@dataclass(frozen=True)
class Measurement:
    output: str
    seconds: float
    cpu_seconds: float
    peak_mb: float
    status: int
    errors: str


def measure(
    command: Command,
    text: str = "",
    environment: Mapping[str, str] | None = None,
    may_fail: bool = False,
) -> Measurement:
    """Runs a command with `text` on its standard input. If it `may_fail`, its errors are kept in
    place of its output."""
    # GNU time starts it, because a child of this large process would begin with its peak memory.
    with tempfile.NamedTemporaryFile("r") as usage:
        start = time.perf_counter()
        run = subprocess.run(
            ["time", "-q", "-o", usage.name, "-f", "%U %S %M", *command],
            input=text,
            text=True,
            env=environment,
            stdout=subprocess.DEVNULL if may_fail else subprocess.PIPE,
            stderr=subprocess.PIPE if may_fail else None,
            check=not may_fail,
        )
        seconds = time.perf_counter() - start
        user, system, kibibytes = map(float, usage.read().split())
    output, errors, peak_mb = run.stdout or "", run.stderr or "", kibibytes * 1024 / 1e6
    return Measurement(output, seconds, user + system, peak_mb, run.returncode, errors)
