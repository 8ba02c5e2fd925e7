"""What the benchmarks of training share: the data, and running pith and its peer on it."""

import gzip
import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from common import PITH, WORK, Record, data_folder, format_records, measure, parse_records, write


@dataclass(frozen=True)
class Run:
    folder: Path
    log: list[Record]  # The updates alone.
    peak_mb: float
    seconds: float

    def seconds_an_example(self) -> float:
        """After the first update, which also warms up."""
        seconds = self.log[-1]["seconds"] - self.log[0]["seconds"]
        return float(seconds / sum(entry["examples"] for entry in self.log[1:]))


def read_pairs(name: str) -> list[Record]:
    with gzip.open(data_folder() / "train" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        return parse_records(file.read())


def pairs_file(name: str, rows: list[Record]) -> Path:
    return write(f"train/{name}.jsonl", format_records(rows))


def run_in(name: str, command: list[str | Path]) -> Run:
    folder = WORK / "train" / name
    shutil.rmtree(folder, ignore_errors=True)
    measured = measure([*command, "-o", folder])
    log = parse_records((folder / "log.jsonl").read_text())
    return Run(folder, [e for e in log if "loss" in e], measured.peak_mb, measured.seconds)


def train_pith(name: str, pairs: Path, *options: str | Path) -> Run:
    return run_in(name, [PITH, "train", "-q", pairs, *options])


def train_peer(name: str, pairs: Path, *options: str | Path) -> Run:
    return run_in(
        name, [sys.executable, Path(__file__).with_name("train_peer.py"), pairs, *options]
    )


def result_of(run: Run) -> Record:
    result: Record = json.loads((run.folder / "training.json").read_text())["result"]
    return result
