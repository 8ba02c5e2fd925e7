"""Reading PDFs: pdfs summaries FOLDER, or pdfs direction FOLDER.

`summaries` prints five key sentences of each PDF, to be read for fragments and bibliography
entries. `direction` compares right-to-left text with plain pdftotext's. Where NAME.txt stands
beside NAME.pdf, both are scored against that text."""

import argparse
import re
import subprocess
import unicodedata
from collections import Counter
from pathlib import Path

from common import PITH, Command, parse_records, read_blocks


def print_summaries(paths: list[Path]) -> None:
    command: Command = [PITH, "extract", "-n", "5", "--to", "jsonl", *paths]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    for record in parse_records(output.stdout):
        print(f"# {record['id']}\n{record.get('prediction', '')}\n")


def runs_of(text: str, length: int) -> Counter[tuple[str, ...]]:
    """Runs of words, whatever shapes, vowel marks and marks of direction they were drawn with."""
    folded = unicodedata.normalize("NFKC", text).replace("\N{ARABIC TATWEEL}", "")
    plain = "".join(char for char in folded if unicodedata.category(char) not in ("Cf", "Mn"))
    words = re.findall(r"\w+", plain)
    return Counter(tuple(words[at : at + length]) for at in range(len(words) - length + 1))


def compare_direction(paths: list[Path]) -> None:
    found: Counter[tuple[str, str]] = Counter()
    wanted: Counter[tuple[str, str]] = Counter()
    for path, blocks in zip(paths, read_blocks(paths), strict=True):
        ours = "\n".join(block["text"] for block in blocks)
        plain = subprocess.check_output(["pdftotext", path, "-"]).decode(errors="replace")
        source = path.with_suffix(".txt")
        truth = source.read_text(encoding="utf-8") if source.exists() else plain
        for tool, text in (("pith", ours), ("pdftotext", plain)):
            for name, length in (("words", 1), ("pairs of words", 2)):
                expected = runs_of(truth, length)
                found[name, tool] += (runs_of(text, length) & expected).total()
                wanted[name, tool] += expected.total()
    for (name, tool), count in sorted(wanted.items()):
        print(f"{name:<16}{tool:<11}{100 * found[name, tool] / count:5.1f}% of {count}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("summaries", "direction"))
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    measure = print_summaries if arguments.measure == "summaries" else compare_direction
    measure(sorted(arguments.folder.glob("*.pdf")))


if __name__ == "__main__":
    main()
