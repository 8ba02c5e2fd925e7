"""Times `pith train` and PyTorch in turn on the same pairs, in batches of 8 with dropout on, and
prints a table for docs/evaluation.md. Words given as arguments choose rows."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from common import PITH, Record, read_data
from train_common import pairs_file, read_pairs, train_peer, train_pith
from transformers import AutoConfig, AutoTokenizer


@dataclass(frozen=True)
class Work:
    name: str
    model: str
    pairs: int
    # PyTorch gets the better of these numbers of pairs in one pass.
    at_once: tuple[int, ...]
    lora: int = 0

    def rows(self) -> list[Record]:
        rows = read_pairs("dev_samsum") if self.name == "chats" else read_data("news_cnndm")
        return rows[: self.pairs + 1]


WORKS = [
    Work("chats", "google-t5/t5-small", 72, (2, 8)),
    Work("news", "google-t5/t5-small", 32, (2, 8)),
    Work("lora", "facebook/bart-large-cnn", 16, (2,), lora=16),
]


def dense_operations(work: Work, rows: list[Record]) -> float:
    """Of the mean example, if no zero is skipped: two for each weight and token in each product
    that the pass needs, and the same for each query, key and value of a head."""
    config: Any = AutoConfig.from_pretrained(work.model)
    tokenizer = AutoTokenizer.from_pretrained(work.model)
    width, layers = config.d_model, config.num_hidden_layers
    inner = getattr(config, "d_ff", None) or config.encoder_ffn_dim
    prefix = "summarize: " if config.model_type == "t5" else ""
    counts = []
    for row in rows:
        read = min(len(tokenizer(prefix + row["document"], verbose=False).input_ids), 512)
        written = len(tokenizer(row["summary"]).input_ids)
        products = (read + written) * layers * width * (6 * width + 2 * inner)
        products += written * width * config.vocab_size
        attention = layers * 2 * width * (read * read + written * (read + written / 2))
        counts.append((4 if work.lora else 6) * products + 6 * attention)
    return float(mean(counts))


def main() -> None:
    threads = str(len(os.sched_getaffinity(0)))
    command: list[str | Path] = [PITH.with_name("bench_limits"), threads, "1000000"]
    # In so short a trial, two threads may get one core.
    limit = max(json.loads(subprocess.check_output(command))["float"] for _ in range(10))
    has_pairs = "avx512_bf16" in Path("/proc/cpuinfo").read_text() and "PITH_ISA" not in os.environ
    print(f"The limit in float32 is {limit / 1e9:.0f} GFLOP/s.")
    print(
        "| Work | Precision | pith, ms | PyTorch, ms | Ratio | Peak GB | PyTorch's | Of the limit |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for work in WORKS:
        if sys.argv[1:] and work.name not in sys.argv[1:]:
            continue
        *rows, unseen = work.rows()
        pairs, dev = pairs_file("speed", rows), pairs_file("speed_dev", [unseen])
        for precision in ("exact", "bf16") if has_pairs else ("exact",):
            options = ["-m", work.model, "--precision", precision, "--max-input-tokens", "512"]
            options += ["--lora", str(work.lora)] if work.lora else []
            ours = train_pith("pith", pairs, *options, "--dev", dev, "--epochs", "1")
            peers = [train_peer("peer", pairs, *options, "--at-once", str(n)) for n in work.at_once]
            peer = min(peers, key=lambda run: run.seconds_an_example())
            own, other = ours.seconds_an_example(), peer.seconds_an_example()
            share = dense_operations(work, rows) / own / limit / (2 if precision == "bf16" else 1)
            print(
                f"| {work.name} | {precision} | {1000 * own:,.0f} | {1000 * other:,.0f} "
                f"| {other / own:.1f} | {ours.peak_mb / 1000:.2f} | {peer.peak_mb / 1000:.2f} "
                f"| {share:.0%} |",
                flush=True,
            )
            print([round(1000 * run.seconds_an_example()) for run in peers], file=sys.stderr)


if __name__ == "__main__":
    main()
