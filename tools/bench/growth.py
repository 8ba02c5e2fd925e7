"""Runs degenerate inputs at one size and at ten times that, under caps on memory and CPU time.

Prints CPU seconds, peak memory and their ratios. Exits with 1 if a run hit a cap, or if it finished
in a time that grew much faster than its input. Arguments keep only the rows that hold one of them.
"""

import argparse
import gzip
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from common import PITH, ROOT, measure

CAP_BYTES = 2_000_000_000
CAP_SECONDS = 20
# Linear growth gives 10 and quadratic growth 100. A short time is mostly noise.
WORST_RATIO = 30
SHORTEST_SECONDS = 0.02
# These compare every pair of words or sentences, up to a limit that must keep them under the caps.
PAIRWISE = re.compile("rouge[LWS]|lexrank|check")

Shape = Callable[[int], str]  # Gives a text of about that many characters.
SENTENCE = "The mill closed in May. "
CUE = "00:00:01,000 --> 00:00:02,000\n"
MAIL = "From a@b.c Mon May  4 09:30:00 2026\nContent-Type: text/plain; format=flowed\n\n"


def run_of(unit: str, before: str = "", after: str = "") -> Shape:
    return lambda size: before + unit * (size // len(unit)) + after


def numbered(unit: str, before: str = "", after: str = "") -> Shape:
    """Puts another number for each "#" of `unit`."""
    return lambda size: (
        before + "".join(unit.replace("#", str(n)) for n in range(size // (len(unit) + 4))) + after
    )


def joined(*shapes: Shape) -> Shape:
    return lambda size: "".join(shape(size // len(shapes)) for shape in shapes)


def sentences(size: int, seed: int = 0) -> list[str]:
    """Made-up prose whose words follow Zipf's law."""
    syllables = [consonant + vowel for consonant in "bdklmnprst" for vowel in "aeiou"]
    words = ["the", "of", "and", "in", *map("".join, itertools.product(syllables, repeat=3))]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    drawn = random.Random(seed).choices(words, weights, k=size // 6)
    return [" ".join(drawn[at : at + 16]).capitalize() + "." for at in range(0, len(drawn), 16)]


def record(**fields: Callable[[int], object]) -> Shape:
    """A record of about that size, and a short one that gives `importance` a background."""

    def line(size: int) -> str:
        return json.dumps({name: make(size // len(fields)) for name, make in fields.items()}) + "\n"

    return lambda size: line(size) + json.dumps(dict.fromkeys(fields, SENTENCE))


def prose(size: int) -> str:
    return " ".join(sentences(size, seed=1))


def runs(*units: str, before: str = "", after: str = "") -> dict[str, Shape]:
    return {ascii(unit)[1:-1]: run_of(unit, before, after) for unit in units}


# These go through every command that takes text.
TEXTS = {
    **runs(
        *(" ", "\u00a0", "\n", "a", "a ", "a\n", "a. ", "A. ", ".", ". ", '"', '" ', ".)", "1,"),
        *("\u0301", "\u5b57", "Bob "),
        before="The mill closed and",
        after="the end came.",
    ),
    "prose": prose,
    "one sentence again and again": run_of(SENTENCE),
    "tiny sentences": numbered("Go w#. "),
    "sentences that differ in a number": numbered("The mill sold # sacks of flour. "),
    "distinct words": numbered("w# "),
    "distinct lines": numbered("w#\n"),
}
DOCUMENTS = {
    "txt": {
        **runs("\f", "a\f", "a-\n", "> ", "- a\n", "1. A\n\n", "```a\n", "|a|\n", "\r", "\t"),
        **runs(
            "Ana: a,\n", "[09:02] <a> b\n", "0:03\nand\n", "From: a\nDate: b\n\nGo.\n\n", "To: a\n"
        ),
        **runs("A wrote:\n> b c\n", "a commented\n\n", "References\n\nA 2020\n\n", "Present\n\n"),
        **runs("--\n", "Thanks,\nAna\n", before="Hi Bo,\n"),
        "a long paragraph, then rules": joined(run_of("a\n", "Hi Bo,\n"), run_of("---\n\n")),
        "many speakers": numbered("[09:02] w#: a\n"),
        "blanks between brackets": joined(run_of(" ", "A."), run_of(") ")),
    },
    "md": {
        **runs(
            "[", "]([\n", "[ (](", "[a](b) ", "[a]\n", "*a ", "*a_ ", "`a``", "<", "<a ", "&amp;"
        ),
        **runs("> ", "* ", "- a\n", "a\n", "<p>\n\n", "![", "~a "),
        **runs("~~a ", "<s>a", "1<sup>", "[^a]: b\n", "!!! a\n", "Ana: b\n", "> a b c\n\n"),
        "nested brackets": joined(run_of("["), run_of("]", after="\n\n[a]: b")),
        "deep list, then blank lines": joined(run_of("- ", after="a"), run_of("\n")),
        "link definitions": numbered("[#]: u\n", after="[0]"),
        "one long link, often used": joined(run_of("x", "[x]: ", "\n"), run_of("\n[x]\n")),
        "wide table": joined(
            run_of("|a", after="|\n"), run_of("|---", after="|\n"), run_of("|x\n")
        ),
    },
    "html": {
        **runs("<li><dd>", "<b><div></b>", "<span><div></span>", "<rt>", "<span/>", "<td><div>"),
        **runs("<p>a", "a<br>", "</p>", "<table>", "<a>", "<!--", "<a b='", "&amp;", "<"),
        **runs("<b><div></b></div>", "1<sup>2</sup>", "a<span class=sidenote>b</span>"),
        **runs("<p hidden>Go.", "<aside><h1>A</h1>Go.</aside>", "<math><mn>1</mn></math>"),
        "attributes": numbered(" a#=1", "<div", ">"),
        "attributes of many body tags": numbered("<body a#>"),
        "unclosed bold": numbered("<p><b id=#>a"),
        "blanks, then breaks": joined(run_of(" ", "<p>"), run_of("a<br>")),
    },
    "srt": runs(
        *("\n", "<", "a\n", "1\n", " \n", "&amp;\n", CUE + "- a\n", CUE + "A: b\n", "<v a>b"),
        before=CUE + "Go.\n",
    ),
    "mbox": {
        **runs("\n", "a \n", "> a\n", ">", ">From a\n", "From a\n", before=MAIL),
        "messages": numbered(MAIL + "Go w#.\n\n"),
        "replies": numbered(MAIL + "Go w#.\n\n> " + SENTENCE + "\n\n"),
        "headers": numbered("X-#: a\n", after="\nGo.\n"),
        "recipients": numbered("a#@b.c, ", "To: ", "\n\nGo.\n"),
        "encoded words": run_of("=?latin1?q?=E9?= ", "Subject: ", "\n\nGo.\n"),
        "parts": run_of("--b\n\nGo.\n", "Content-Type: multipart/mixed; boundary=b\n\n"),
        "enclosed messages": run_of("Content-Type: message/rfc822\n\n"),
        "quotations in HTML": run_of("<blockquote>a</blockquote>", "Content-Type: text/html\n\n"),
    },
    "tex": {
        **runs(SENTENCE, SENTENCE + "\n\n", "\\odd{word} ", "$a^{2}$ ", "Go\\footnote{Now.}. "),
        # pandoc's own time grows with the square of one formula's length, up to its time limit.
        "long formulas": run_of("Take $" + "\\alpha_i+" * 200 + "1$. "),
    },
    "rst": runs(SENTENCE, SENTENCE + "\n\n", "- Go now.\n"),
    "docx": runs(SENTENCE, SENTENCE + "\n\n"),
    "odt": runs(SENTENCE, SENTENCE + "\n\n"),
    "epub": runs(SENTENCE, SENTENCE + "\n\n"),
    "jsonl.gz": runs('{"text":"Go."}\n'),
    "csv": {
        **runs("\n", ",", '"', '"a\n', "'", "a\n", before="text\n"),
        "blank lines above the header": run_of("\n", after="text\nGo.\n"),
        "line breaks in a name": run_of("a\n", 'text,"', '"\nGo.,b\n'),
        "long name": joined(run_of("n", "text,", "\n"), run_of("Go.,b\n")),
    },
    "jsonl": {
        **runs("\n", "[", "{\n", '{"text":"Go."}\n'),
        "fields": numbered('"k#":1,', "{", '"text":"Go."}'),
        **runs("<p>Go.</p>", "Go.<br>", "<", before='{"text":"', after='"}'),
        "cluster": numbered('"Go w#.",', '{"documents":[', '"Go."]}'),
    },
    "json": runs(" ", ",", "[]", '"Go.",', before="[", after='"Go."]'),
}
METHODS = [
    "learned",
    "lead",
    "tfidf",
    "textrank",
    "lexrank",
    "pacsum",
    "centroid",
    "kl",
    "gsg",
    "random",
]
METRICS = [
    "rouge1,rouge2,rouge9,bleu",
    "rougeL",
    "rougeLsum",
    "rougeW",
    "rougeS",
    "rougeSU4",
    "length,repetition,loops,redundancy,compression,novelty2,relevance,importance",
    "coverage,density",
]
SUMMARIZE = f"summarize -m {ROOT}/tests/fixtures/models/t5"


@dataclass(frozen=True)
class Case:
    command: str  # "{}" is the input, and "{words}" a tenth of its words.
    extension: str
    name: str
    shape: Shape


def text_cases(name: str, text: Shape) -> Iterator[Case]:
    def other(size: int) -> str:
        return SENTENCE + text(size)[::-1].swapcase()[size // 2 :] + text(size // 2)

    for method in METHODS:
        yield Case(f"extract {{}} --method {method} --ratio 0.1", "txt", name, text)
    pair = record(document=text, summary=other)
    yield Case("extract {} --method oracle --words {words}", "jsonl", name, pair)
    triple = record(prediction=other, reference=text, document=text)
    for metrics in METRICS:
        yield Case(f"rouge {{}} --metrics {metrics}", "jsonl", name, triple)
    yield Case("check {} --no-model", "jsonl", name, record(document=text, prediction=other))
    yield Case(SUMMARIZE + " {}", "txt", name, text)


def all_cases() -> Iterator[Case]:
    for extension, shapes in DOCUMENTS.items():
        for name, shape in shapes.items():
            yield Case("extract {}", extension, name, shape)
    for name, text in TEXTS.items():
        yield from text_cases(name, text)
    many = record(prediction=prose, references=sentences, document=prose)
    for metrics in METRICS:
        yield Case(f"rouge {{}} --metrics {metrics}", "jsonl", "many references", many)
    yield Case("extract {} --method oracle", "jsonl", "many references", many)
    yield Case("rouge {} {}", "txt", "blank lines at the end", run_of("\n", "a b\n" * 12))
    yield Case(SUMMARIZE + " {} --words {words}", "txt", "prose", prose)


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float
    outcome: str


def usage_of(case: Case, size: int, folder: Path) -> Usage:
    path = folder / f"input.{case.extension}"
    # pandoc is too slow for the caps at the full size.
    by_pandoc = case.extension in ("docx", "odt", "epub", "rst", "tex")
    content = case.shape(size // 4 if by_pandoc else size).encode()
    if case.extension in ("docx", "odt", "epub"):
        subprocess.run(["pandoc", "--quiet", "-f", "rst", "-o", path], input=content, check=True)
    else:
        path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    arguments = [part.format(path, words=size // 60) for part in case.command.split()]
    caps = ["prlimit", f"--as={CAP_BYTES}", f"--cpu={CAP_SECONDS}", "--core=0"]
    run = measure([*caps, PITH, *arguments, "-j", "1"], may_fail=True)
    outcome = "refused" if run.status == 2 else "done"
    if run.status > 2 or "out of memory" in run.errors:
        outcome = "CAPPED"
    return Usage(run.cpu_seconds, run.peak_mb, outcome)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*")
    parser.add_argument("--size", type=int, default=100_000, help="the smaller, in characters")
    options = parser.parse_args()
    print("| Command | Input | CPU s | at 10x | Ratio | MB | at 10x | Ratio | Outcomes |")
    print("|---" * 9 + "|")
    failed = False
    for case in all_cases():
        command = case.command.replace(SUMMARIZE, "summarize").replace(" {}", "")
        label = f"{command} | {case.extension}: `{case.name}`"
        if options.only and not any(word in label for word in options.only):
            continue
        with tempfile.TemporaryDirectory() as folder:
            small, large = (usage_of(case, options.size * n, Path(folder)) for n in (1, 10))
        ratio = large.seconds / max(small.seconds, SHORTEST_SECONDS)
        steep = ratio > WORST_RATIO and large.outcome == "done" and not PAIRWISE.search(command)
        bad = steep or "CAPPED" in (small.outcome, large.outcome)
        failed = failed or bad
        print(
            f"| {label} | {small.seconds:.2f} | {large.seconds:.2f} | {ratio:.1f} "
            f"| {small.megabytes:.0f} | {large.megabytes:.0f} "
            f"| {large.megabytes / small.megabytes:.1f} "
            f"| {small.outcome}, {large.outcome}{', FAILED' if bad else ''} |",
            flush=True,
        )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
