"""How fast each reader is, at a usual size and at ten times that, beside Python's own."""

import csv
import html
import io
import json
import subprocess
import textwrap
import time
from collections.abc import Callable
from html.parser import HTMLParser

from common import PITH, WORK, Record, format_records, read_data


def as_csv(records: list[Record]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]))
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def as_text(records: list[Record]) -> str:
    return "".join(textwrap.fill(record["document"], 72) + "\n\n" for record in records)


def as_html(records: list[Record]) -> str:
    pieces = (piece for record in records for piece in record["document"].split(". "))
    return "<!DOCTYPE html>" + "".join(f"<p>{html.escape(piece)}.</p>\n" for piece in pieces)


def as_subtitles(records: list[Record]) -> str:
    lines = filter(None, as_text(records).split("\n"))
    return "".join(
        f"{number}\n00:00:01,000 --> 00:00:02,000\n{line}\n\n" for number, line in enumerate(lines)
    )


WRITERS: dict[str, Callable[[list[Record]], str]] = {
    "jsonl": format_records,
    "json": lambda records: json.dumps(records, indent=1),
    "csv": as_csv,
    "txt": as_text,
    "md": as_text,
    "html": as_html,
    "srt": as_subtitles,
}
PEERS: dict[str, Callable[[str], object]] = {
    "jsonl": lambda text: [json.loads(line) for line in text.split("\n") if line],
    "json": json.loads,
    "csv": lambda text: list(csv.DictReader(io.StringIO(text))),
    "html": lambda text: HTMLParser().feed(text),
}


def main() -> None:
    records = read_data("news_cnndm")
    WORK.mkdir(parents=True, exist_ok=True)
    print("format  MB      pith ms  MB/s    Python ms")
    for extension, write in WRITERS.items():
        for repeat in (1, 10):
            path = WORK / f"input.{extension}"
            path.write_text(write(records * repeat), encoding="utf-8")
            row = subprocess.check_output([PITH.with_name("bench_read"), path], text=True).split(
                "\t"
            )
            size, seconds = int(row[1]) / 1e6, float(row[3])
            peer = ""
            if extension in PEERS:
                times = []
                for _ in range(3):
                    start = time.perf_counter()
                    PEERS[extension](path.read_text(encoding="utf-8"))
                    times.append(time.perf_counter() - start)
                peer = f"{1000 * min(times):.1f}"
            print(f"{extension:<8}{size:<8.1f}{1000 * seconds:<9.1f}{size / seconds:<8.0f}{peer}")
            path.unlink()


if __name__ == "__main__":
    main()
