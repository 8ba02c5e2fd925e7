"""What the check_*.py benchmarks share. Whatever a model said is kept on disk."""

import argparse
import gzip
import hashlib
import json
import random
import subprocess
from collections.abc import Iterable, Sequence

import numpy as np
from common import PITH, ROOT, WORK, Record, data_folder, format_records, parse_records, read_data

# How many rows of each labelled set are scored.
SETS = {
    "test_ragtruth": 300,
    "test_summedits": 500,
    "test_faithjudge": 200,
    "test_faithbench": 100,
    "faith_qags_cnndm": 235,
    "faith_qags_xsum": 239,
    "faith_factcc": 503,
    "faith_summeval": 400,
}


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--precision", default="int8", choices=["exact", "int8"])
    parser.add_argument("--threads", default="2")
    parser.add_argument("--cached", action="store_true", help="reuse the last run's outputs")
    return parser


def model_flags(model: str | None) -> list[str]:
    return ["--no-model"] if model == "none" else ["-m", model] if model else []


def sample(name: str, rows: int) -> list[Record]:
    """Always the same rows, and a smaller sample is part of a larger one."""
    packed = data_folder() / "check" / f"{name}.jsonl.gz"
    if packed.exists():
        records = parse_records(gzip.decompress(packed.read_bytes()).decode())
    else:
        records = read_data(name)
    random.Random(0).shuffle(records)
    return records[:rows]


def byte_spans(record: Record) -> list[tuple[int, int]]:
    """The labelled errors, in bytes as pith counts, and not in code points."""
    text = record["prediction"]
    return [(len(text[:a].encode()), len(text[:b].encode())) for a, b in record.get("spans", [])]


def overlaps(part: Record, spans: list[tuple[int, int]]) -> bool:
    return any(begin < part["end"] and part["begin"] < max(end, begin + 1) for begin, end in spans)


def run_pith(
    command: list[str], records: list[Record], options: argparse.Namespace
) -> list[Record]:
    if "--no-model" not in command:
        command = [*command, "--precision", options.precision]
    text = format_records(records)
    path = WORK / "check" / hashlib.sha256(f"{command}{text}".encode()).hexdigest()[:16]
    if not (options.cached and path.exists()):
        path.parent.mkdir(parents=True, exist_ok=True)
        arguments = [*command, "-q", "-j", options.threads, "--json", "-o", str(path)]
        subprocess.run([PITH, *arguments], input=text, text=True, check=True)
    return parse_records(path.read_text(encoding="utf-8"))


def report_weights(model: str, names: Sequence[str], weights: Iterable[float], store: bool) -> None:
    """Prints one entry of data/check_weights.json, and with `store` puts it there."""
    entry = {model: {n: round(float(w), 2) for n, w in zip(names, weights, strict=True)}}
    print(json.dumps(entry))
    if store:
        path = ROOT / "data" / "check_weights.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | entry, indent=2) + "\n")


def auc(scores: Sequence[float], labels: Sequence[int]) -> float:
    """The chance that a faithful summary outscores an unfaithful one."""
    values, faithful = np.array(scores), np.array(labels) == 1
    return float((np.sign(values[faithful, None] - values[~faithful]).mean() + 1) / 2)


def mean_with_error(values: Sequence[float]) -> str:
    """In points, with a 95% interval."""
    error = 1.96 * np.std(values, ddof=1) / np.sqrt(len(values))
    return f"{100 * np.mean(values):+.2f} ± {100 * error:.2f}"
