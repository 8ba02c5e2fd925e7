"""Articles in web pages, beside trafilatura: articles CHECKOUT [--half 0|1].

CHECKOUT is scrapinghub/article-extraction-benchmark or adbar/trafilatura. Each is scored by its own
project's measure. A page counts as lost if under a tenth of its article is found."""

import argparse
import gzip
import json
import re
import statistics
from collections import Counter
from pathlib import Path

import trafilatura
from common import WORK, Record, read_blocks

Scores = tuple[float, float, int]  # Precision, recall and lost pages.


def pages_of(checkout: Path) -> list[tuple[bytes, Record]]:
    """Each page with its truth, in order of name."""
    if (checkout / "ground-truth.json").exists():
        truths = json.loads((checkout / "ground-truth.json").read_bytes())
        return [
            (gzip.decompress((checkout / "html" / f"{name}.html.gz").read_bytes()), truths[name])
            for name in sorted(truths)
        ]
    truths = json.loads((checkout / "tests" / "evaldata.json").read_bytes())
    files = {path.name: path for path in (checkout / "tests").glob("[ce]*/*")}
    ordered = sorted(truths.values(), key=lambda truth: truth["file"])
    return [(files[truth["file"]].read_bytes(), truth) for truth in ordered]


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3)))


def score_bodies(texts: list[str], truths: list[Record]) -> Scores:
    precisions, recalls = [], []
    for text, truth in zip(texts, truths, strict=True):
        found, wanted = shingles(text), shingles(truth["articleBody"])
        shared = (found & wanted).total()
        precisions.append(shared / found.total())
        recalls.append(shared / wanted.total())
    lost = sum(recall < 0.1 for recall in recalls)
    return statistics.mean(precisions), statistics.mean(recalls), lost


def score_snippets(texts: list[str], truths: list[Record]) -> Scores:
    def count(snippets: list[str], text: str) -> int:
        def flat(words: str) -> str:
            return " ".join(words.replace("\N{SOFT HYPHEN}", "").split())

        return sum(flat(snippet) in flat(text) for snippet in snippets)

    right = wrong = lost = 0
    for text, truth in zip(texts, truths, strict=True):
        found = count(truth["with"], text)
        right += found
        wrong += count(truth["without"], text)
        lost += found == 0 and bool(truth["with"])
    return right / (right + wrong), right / sum(len(truth["with"]) for truth in truths), lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--half", type=int, choices=(0, 1), help="every other page, from this one")
    arguments = parser.parse_args()
    pages = pages_of(arguments.checkout)
    if arguments.half is not None:
        pages = pages[arguments.half :: 2]
    (WORK / "pages").mkdir(parents=True, exist_ok=True)
    paths = [WORK / "pages" / f"{number}.html" for number in range(len(pages))]
    for path, (html, _) in zip(paths, pages, strict=True):
        path.write_bytes(html)
    outputs = {
        "pith": [
            "\n".join(block["text"] for block in blocks if block["part"] == "body")
            for blocks in read_blocks(paths)
        ],
        "trafilatura": [
            trafilatura.extract(html, include_comments=False) or "" for html, _ in pages
        ],
    }
    truths = [truth for _, truth in pages]
    score = score_bodies if "articleBody" in truths[0] else score_snippets
    print(f"{len(pages)} pages\ntool         precision  recall  F1     lost")
    for tool, texts in outputs.items():
        precision, recall, lost = score(texts, truths)
        harmonic = statistics.harmonic_mean([precision, recall])
        print(f"{tool:<13}{precision:<11.3f}{recall:<8.3f}{harmonic:<7.3f}{lost}")


if __name__ == "__main__":
    main()
