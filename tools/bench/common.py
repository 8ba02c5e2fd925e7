"""What the benchmarks share: where things are, and the data sets."""

import json
import os
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PITH = Path(os.environ.get("PITH_PROGRAM", ROOT / "build" / "pith"))
# Peers' outputs and converted models take long to make, so they outlive a run.
WORK = Path(os.environ.get("PITH_BENCH_DIR", ROOT / "build" / "bench"))

Record = dict[str, Any]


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
