"""Reading PDFs: pdfs summaries FOLDER, or pdfs direction FOLDER [--words FILE].

`summaries` prints five key sentences of each PDF, to be read for fragments and bibliography
entries. `direction` scores right-to-left text beside plain pdftotext's: against the NAME.txt that
stands beside each NAME.pdf, or with --words by how many of its words are in that file."""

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


def compare_direction(paths: list[Path], word_list: Path | None) -> None:
    known = runs_of(word_list.read_text(encoding="utf-8"), 1) if word_list else None
    found: Counter[tuple[str, str]] = Counter()
    wanted: Counter[tuple[str, str]] = Counter()
    for path, blocks in zip(paths, read_blocks(paths), strict=True):
        ours = "\n".join(block["text"] for block in blocks)
        plain = subprocess.check_output(["pdftotext", path, "-"]).decode(errors="replace")
        for tool, text in (("pith", ours), ("pdftotext", plain)):
            if known:
                words = runs_of(text, 1)
                found["known words", tool] += sum(words[word] for word in known)
                wanted["known words", tool] += words.total()
                continue
            for name, length in (("words", 1), ("pairs of words", 2)):
                expected = runs_of(path.with_suffix(".txt").read_text(encoding="utf-8"), length)
                found[name, tool] += (runs_of(text, length) & expected).total()
                wanted[name, tool] += expected.total()
    for (name, tool), count in sorted(wanted.items()):
        right = found[name, tool]
        print(f"{name:<16}{tool:<11}{right} of {count}, {100 * right / count:.1f}%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("summaries", "direction"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--words", type=Path)
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.glob("*.pdf"))
    if arguments.measure == "summaries":
        print_summaries(paths)
    else:
        compare_direction(paths, arguments.words)


if __name__ == "__main__":
    main()
