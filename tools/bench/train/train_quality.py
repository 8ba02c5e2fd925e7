"""Trains t5-small on one data set with pith's defaults, and scores it on that set's development
pairs, which neither training nor the choice of weights has seen."""

import argparse
import shutil
from pathlib import Path
from statistics import mean, stdev

from common import Record, parse_records, pith, rouge_each
from train_common import pairs_file, read_pairs, result_of, train_peer, train_pith


def scores_of(name: str, command: list[str | Path], rows: list[Record]) -> list[float]:
    written = parse_records(pith([*command, "-q", "--to", "jsonl"], rows))
    scores = [rouge_each(written, metric) for metric in ("rouge1", "rouge2", "rougeLsum")]
    print(f"{name:8}", " / ".join(f"{mean(values):.1f}" for values in scores), flush=True)
    return scores[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="such as samsum")
    parser.add_argument("--minutes", help="by default, one epoch")
    parser.add_argument("--pairs", type=int, help="use only the first so many")
    parser.add_argument("--scored", type=int, help="score only the first so many")
    parser.add_argument("--peer", action="store_true", help="train PyTorch on the same pairs too")
    options = parser.parse_args()
    rows = read_pairs(f"train_{options.data}")
    held_out = pairs_file("held_out", rows[-100:])
    pairs = pairs_file("pairs", rows[:-100][: options.pairs])
    unseen = read_pairs(f"dev_{options.data}")[: options.scored]

    length = ["--minutes", options.minutes] if options.minutes else ["--epochs", "1"]
    run = train_pith(options.data, pairs, "--dev", held_out, *length)
    result = result_of(run)
    print(f"{result['examples']} examples in {result['seconds']:.0f} s; {len(unseen)} scored")
    lead = str(result["lead_sentences"])
    scores_of("lead", ["extract", "--method", "lead", "-n", lead], unseen)
    scores_of("before", ["summarize", "-m", "google-t5/t5-small"], unseen)
    ours = scores_of("after", ["summarize", "-m", run.folder], unseen)
    if not options.peer:
        return
    rate = str(result["learning_rate"])
    peer = train_peer("peer", pairs, "--learning-rate", rate, "--at-once", "2")
    shutil.copy(run.folder / "generation_config.json", peer.folder)  # The same search.
    theirs = scores_of("PyTorch", ["summarize", "-m", peer.folder], unseen)
    gaps = [own - other for own, other in zip(ours, theirs, strict=True)]
    print(f"pith less PyTorch: {mean(gaps):+.1f} ± {1.96 * stdev(gaps) / len(gaps) ** 0.5:.1f}")


if __name__ == "__main__":
    main()
