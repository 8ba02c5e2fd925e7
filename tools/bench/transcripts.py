"""Counts the transcripts and chats whose sentences hold a speaker's label or a time stamp.

Usage: transcripts.py FOLDER. Each folder inside FOLDER holds one kind of file. Every sentence of
a file is read, and not only those of a summary. One name before a sentence is right, and a stamp
that starts a line of the file is wrong anywhere.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from common import pith

MOMENT = r"\d+:\d\d(?::\d\d)?(?:[.,]\d+)?|\d+\.\d+(?= -)"
STAMP = re.compile(rf"^(?:\[[^\]\n]+\] |[\[(]?(?:[\d/.-]+,?[ T])?)({MOMENT})", re.MULTILINE)
NAME = re.compile(
    r"^(?:[\[\d][^A-Za-z<\n]*Z?\]?\s+)?(?:<v ([^>]+)>|<(\S+)>|\[([^\]]+)\] \d|([^:\n\d]{2,40}):\s)",
    re.MULTILINE,
)


def has_fault(path: Path) -> bool:
    text = path.read_text(errors="replace")
    counts = Counter("".join(groups) for groups in NAME.findall(text))
    names = "|".join(re.escape(name) for name, count in counts.items() if count > 2) or "$^"
    label = re.compile(rf"\S (?:<(?:{names})>|\[(?:{names})\]|(?:{names}):\s)")
    stamps = set(STAMP.findall(text))
    lines = [" ".join(line.split()) for line in text.splitlines()]
    sentences = pith(["extract", path, "--method", "lead", "--ratio", "1"], [])
    for sentence in sentences.splitlines():
        for found in label.finditer(sentence.removeprefix(sentence.split(": ")[0] + ": ")):
            # In a chat, people write each other's names.
            if not any(found.group() in line for line in lines):
                return True
        for stamp in stamps.intersection(re.findall(MOMENT, sentence)):
            if not any(re.search(rf"[A-Za-z] {re.escape(stamp)}", line) for line in lines):
                return True
    return False


def main() -> None:
    print("| Kind | Files | With a name or time inside a sentence |\n|---|--:|--:|")
    for folder in sorted(Path(sys.argv[1]).iterdir()):
        files = sorted(folder.iterdir())
        faulty = [path.name for path in files if has_fault(path)]
        print(f"| {folder.name} | {len(files)} | {len(faulty)} |")
        if faulty:
            print(*faulty, file=sys.stderr)


if __name__ == "__main__":
    main()
