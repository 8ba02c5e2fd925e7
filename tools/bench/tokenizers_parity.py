"""Compares pith's token ids and decoded text with transformers' on every text of the data sets
and on seeded stress texts, and times both on one thread. Exits with 1 on any difference."""

import argparse
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import PITH, data_folder, parse_records, read_data
from huggingface_hub import hf_hub_download
from transformers import AutoTokenizer

# Each way that a checkpoint can hold its vocabulary.
CASES = {
    "t5-small": ("google-t5/t5-small", ["tokenizer_config.json", "tokenizer.json"]),
    "t5-small-spiece": ("google-t5/t5-small", ["tokenizer_config.json", "spiece.model"]),
    "flan-t5-base": ("google/flan-t5-base", ["tokenizer_config.json", "tokenizer.json"]),
    "bart-large-cnn": ("facebook/bart-large-cnn", ["tokenizer.json"]),
    "bart-large-cnn-merges": ("facebook/bart-large-cnn", ["vocab.json", "merges.txt"]),
}


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings_in(part)


def data_texts() -> list[str]:
    data = [read_data(path.stem) for path in sorted(data_folder().glob("*.jsonl"))]
    return list(dict.fromkeys(strings_in(data)))


def stress_texts() -> list[str]:
    """Every character that Python knows, alone and mixed with marks, spaces and special tokens."""
    every = [chr(code) for code in range(0x110000)]
    known = [one for one in every if unicodedata.category(one) not in ("Cn", "Co", "Cs")]
    odd = [one for one in known if unicodedata.category(one)[0] in "MZC"]
    mapped = [one for one in known if unicodedata.normalize("NFKC", one) != one]
    latin = known[:0x370]
    parts = ["</s>", "<s>", "<unk>", " <mask>", "<extra_id_7>", "'s", "'ll", " ", "  ", "\r\n"]
    parts += ["\u2581", "\u200d", "\u0301", "\u0600", "©", "™", "the", "12", "＜/s＞"]
    draw = random.Random(0)
    pools = [known, odd, mapped, latin, parts, parts]
    mixed = ["".join(draw.choice(draw.choice(pools)) for _ in range(30)) for _ in range(20_000)]
    alone = [f"a{one}1 {one}." for one in known]
    long_words = ["".join(draw.choices(letters, k=20_000)) for letters in ("a", "the", "etaoinsr")]
    return ["".join(alone[at : at + 20]) for at in range(0, len(alone), 20)] + mixed + long_words


def run_pith(folder: Path, texts: list[str]) -> tuple[list[Any], dict[str, float]]:
    lines = "".join(json.dumps(text) + "\n" for text in texts)
    command = [PITH.with_name("bench_tokenizer"), folder]
    done = subprocess.run(command, input=lines.encode(), stdout=subprocess.PIPE, check=True)
    *results, seconds = parse_records(done.stdout.decode())
    return results, seconds


def count_differences(folder: Path, texts: list[str]) -> tuple[int, int]:
    """Texts that differ, and apart from those, texts split in another way that is as likely."""
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = json.loads(tokenizer.backend_tokenizer.to_str())["model"]
    scores = [score for _, score in model["vocab"]] if model["type"] == "Unigram" else None
    differences = ties = 0
    for text, ours in zip(texts, run_pith(folder, texts)[0], strict=True):
        ids = tokenizer.encode(text, verbose=False)
        back = tokenizer.decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        if ours == [ids, back]:
            continue
        if scores and ours[1] == back:
            totals = [sum(scores[token] for token in split) for split in (ours[0], ids)]
            if math.isclose(*totals, rel_tol=1e-5):
                ties += 1
                continue
        differences += 1
        if differences <= 3:
            print(f"  {'ids' if ours[0] != ids else 'decoded texts'} differ: {text[:200]!a}")
    return differences, ties


def report_speed(folder: Path, texts: list[str]) -> str:
    """Against the fastest call of `tokenizers`, which computes no offsets."""
    backend = AutoTokenizer.from_pretrained(folder).backend_tokenizer
    saved = backend.to_str()
    start = time.perf_counter()
    backend.from_str(saved)
    loaded = time.perf_counter()
    backend.encode_batch_fast(texts)
    encode = time.perf_counter() - loaded
    load = min(run_pith(folder, [])[1]["load"] for _ in range(5))
    ours = run_pith(folder, texts)[1]["encode"]
    megabytes = sum(len(text.encode()) for text in texts) / 1e6
    return (
        f"load {load * 1e3:.1f} ms against {(loaded - start) * 1e3:.0f}; encode "
        f"{megabytes / ours:.1f} MB/s against {megabytes / encode:.1f} ({encode / ours:.0f}x)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", choices=CASES, action="append")
    parser.add_argument("--only", choices=["data", "stress", "speed"])
    arguments = parser.parse_args()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    sets = {"data": data_texts(), "stress": stress_texts()}
    failed = False
    for case in arguments.case or CASES:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            model, files = CASES[case]
            for file in ["config.json", *files]:
                (folder / file).symlink_to(hf_hub_download(model, file))
            for name, texts in sets.items():
                if arguments.only in (None, name):
                    differences, ties = count_differences(folder, texts)
                    failed |= differences > 0
                    print(
                        f"{case}: of {len(texts)} {name} texts, {ties} tie and {differences} differ"
                    )
            if arguments.only in (None, "speed"):
                print(f"{case}: {report_speed(folder, sets['data'][::10])}", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
