"""How well `pith check` agrees with labels of summaries that nothing was fitted on."""

import argparse
import random
from collections import defaultdict

import numpy as np
from check_common import SETS, auc, byte_spans, model_flags, overlaps, parser_for, run_pith, sample
from common import Record

LENGTHS = ((1, 2), (3, 4), (5, 6), (7, 99))


def is_flagged(record: Record) -> bool:
    return record["pith"]["supported"] is False


def auc_of(records: list[Record]) -> float:
    return auc([r["pith"]["faithfulness"] for r in records], [r["label"] for r in records])


def error_rates(records: list[Record]) -> tuple[float, float]:
    """False alarms and misses."""
    alarms = np.mean([is_flagged(r) for r in records if r["label"]])
    return float(alarms), float(np.mean([not is_flagged(r) for r in records if not r["label"]]))


def balanced_accuracy(records: list[Record]) -> float:
    return 1 - sum(error_rates(records)) / 2


def margins_of(records: list[Record]) -> list[float]:
    """Half the 95% intervals of AUC and balanced accuracy, by resampling the sources."""
    groups = defaultdict(list)
    for record in records:
        groups[record["document"]].append(record)
    generator, values = random.Random(0), []
    for _ in range(300):
        drawn = [r for g in generator.choices(list(groups.values()), k=len(groups)) for r in g]
        values.append((auc_of(drawn), balanced_accuracy(drawn)))
    return list(1.96 * np.std(values, axis=0))


def show_highlights(name: str, records: list[Record]) -> None:
    """Among the flagged claims that hold a labelled error."""
    found = [
        [overlaps(span, byte_spans(record)) for span in claim["spans"]]
        for record in records
        for claim in record["pith"]["claims"]
        if claim["verdict"] in ("contradicted", "unsupported")
        and overlaps(claim, byte_spans(record))
    ]
    if marks := [mark for claim in found for mark in claim]:
        print(
            f"{name}: {np.mean(marks):.0%} of {len(marks)} highlights touch the error, "
            f"which is marked in {np.mean([any(claim) for claim in found]):.0%} of {len(found)}"
        )


def show_alarms_by_length(records: list[Record]) -> None:
    for least, most in LENGTHS:
        chosen = [r for r in records if r["label"] and least <= len(r["pith"]["claims"]) <= most]
        if flags := [is_flagged(record) for record in chosen]:
            print(f"{least} to {most} claims: {np.mean(flags):.0%} false alarms in {len(flags)}")


def compare_precisions(command: list[str], options: argparse.Namespace) -> None:
    records = [r for name in options.sets for r in sample(name, options.rows or 20)]
    runs = []
    for options.precision in ("exact", "int8"):
        runs.append(run_pith(command, records, options))
        print(f"{options.precision}: AUC {auc_of(runs[-1]):.3f}")
    claims = ([claim for record in run for claim in record["pith"]["claims"]] for run in runs)
    pairs = [pair for pair in zip(*claims, strict=True) if "entailment" in pair[0]["signals"]]
    gaps = [abs(exact["score"] - rounded["score"]) for exact, rounded in pairs]
    same = sum(exact["verdict"] == rounded["verdict"] for exact, rounded in pairs)
    print(f"the same verdict for {same} of the {len(pairs)} sentences that the model read")
    print(f"scores differ by {np.mean(gaps):.4f} on average, and by {max(gaps):.3f} at most")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--model", help="by default pith's; `none` for --no-model")
    parser.add_argument("--sets", nargs="+", default=list(SETS), choices=list(SETS))
    parser.add_argument("--rows", type=int, help="of each set, in place of the usual samples")
    parser.add_argument("--agreement", action="store_true", help="only compare int8 with exact")
    options = parser.parse_args()
    command = ["check", *model_flags(options.model)]
    if options.agreement:
        compare_precisions(command, options)
        return
    print("| Set | Rows | AUC | Balanced accuracy | False alarms | Misses |")
    outputs = {}
    for name in options.sets:
        records = run_pith(command, sample(name, options.rows or SETS[name]), options)
        outputs[name] = records
        alarms, misses = error_rates(records)
        auc_margin, accuracy_margin = margins_of(records)
        print(
            f"| {name} | {len(records)} | {auc_of(records):.3f} ± {auc_margin:.2f} "
            f"| {balanced_accuracy(records):.3f} ± {accuracy_margin:.2f} "
            f"| {alarms:.0%} | {misses:.0%} |",
            flush=True,
        )
    for name, records in outputs.items():
        show_highlights(name, records)
    calibrated = ("test_ragtruth", "test_summedits", "test_faithjudge")
    show_alarms_by_length([record for name in calibrated for record in outputs.get(name, [])])


if __name__ == "__main__":
    main()
