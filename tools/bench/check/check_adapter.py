"""Trains a LoRA for the checker's model with `pith train`, on claims whose licences would let it be
shipped, and compares the checker with and without it on the same summaries."""

import random
import shutil

import numpy as np
from check_common import auc, parser_for, run_pith, sample
from common import WORK, Record, pith

QUESTION = (
    '{} Based on the paragraph above can we conclude that "{}"? '
    "OPTIONS: - Yes - It's impossible to say - No"
)


def pairs_of(name: str) -> list[Record]:
    """As many true claims as false ones, of those with a short source."""
    rows = [row for row in sample(name, 10_000) if len(row["document"].split()) <= 200]
    groups = [[row for row in rows if row["label"] == label] for label in (0, 1)]
    return [
        {
            "document": QUESTION.format(row["document"], row["prediction"]),
            "summary": "Yes" if row["label"] else "It's impossible to say",
        }
        for pair in zip(*groups, strict=False)
        for row in pair
    ]


def auc_of(records: list[Record], rows: list[int]) -> float:
    chosen = [records[row] for row in rows]
    return auc([r["pith"]["faithfulness"] for r in chosen], [r["label"] for r in chosen])


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--minutes", default="6")
    parser.add_argument("--rows", type=int, default=120, help="of each set that is scored")
    options = parser.parse_args()
    folder = WORK / "check" / "adapter"
    shutil.rmtree(folder, ignore_errors=True)
    command = ["train", "-m", "google/flan-t5-large", "--lora", "8", "--precision", "bf16"]
    command += ["--prefix", "", "--minutes", options.minutes, "--dev-size", "16"]
    print(pith([*command, "-o", folder], pairs_of("train_cg2c") + pairs_of("train_wice")))
    for name in ("test_ragtruth", "test_summedits"):
        records = sample(name, options.rows)
        plain = run_pith(["check"], records, options)
        tuned = run_pith(["check", "-m", str(folder)], records, options)
        rows, generator = list(range(len(records))), random.Random(0)
        draws = (generator.choices(rows, k=len(rows)) for _ in range(500))
        margin = 1.96 * np.std([auc_of(tuned, drawn) - auc_of(plain, drawn) for drawn in draws])
        before, after = auc_of(plain, rows), auc_of(tuned, rows)
        print(
            f"{name}: AUC {before:.3f}, and with the adapter {after - before:+.3f} ± {margin:.3f}"
        )


if __name__ == "__main__":
    main()
