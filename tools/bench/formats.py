"""Compares the words that pith reads in a folder of documents with the words that the files hold.

Word, ODT and EPUB files are unpacked and stripped of their tags, and mail is read with Python's
`email`. The source of reStructuredText and LaTeX is full of markup, so those get no share of words.
"""

import argparse
import email
import email.policy
import html
import json
import mailbox
import re
import subprocess
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from email.message import EmailMessage
from pathlib import Path

from common import PITH

ZIP_ENTRIES = {
    ".docx": r"word/(document|footnotes|endnotes)\.xml",
    ".odt": r"content\.xml",
    ".epub": r".*\.x?html?",
}
UNREAD = (
    "head|style|script|w:instrText|w:delText|mc:Fallback|text:tracked-changes|office:annotation"
)
BREAKS = "w:p|w:tab|w:br|text:(?:p|h|s|tab|line-break)|p|div|br|li|td|th|dt|dd|h[1-6]|sup|sub"


def without_tags(markup: str) -> str:
    markup = re.sub(
        rf"<({UNREAD})\b[^>]*(?<!/)>.*?</\1>", "", markup, flags=re.DOTALL | re.IGNORECASE
    )
    markup = re.sub(rf"</?(?:{BREAKS})(?:[\s/][^>]*)?>", " ", markup, flags=re.IGNORECASE)
    return html.unescape(re.sub("<[^>]*>", "", markup))


def body_of(raw: bytes) -> str:
    message = email.message_from_bytes(raw, _class=EmailMessage, policy=email.policy.default)
    try:
        body = message.get_body(("plain", "html"))
        text = str(body.get_content()) if body else ""
    except (LookupError, AttributeError):
        return ""
    return without_tags(text) if body and body.get_content_subtype() == "html" else text


def texts_in(path: Path) -> Iterator[str]:
    if path.suffix in ZIP_ENTRIES:
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if re.fullmatch(ZIP_ENTRIES[path.suffix], name):
                    yield without_tags(archive.read(name).decode(errors="replace"))
    elif path.suffix == ".mbox":
        box = mailbox.mbox(path)
        yield from (body_of(box.get_bytes(key)) for key in box.iterkeys())
    elif path.suffix == ".eml":
        yield body_of(path.read_bytes())
    else:
        yield path.read_text(errors="replace")


def words_in(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{3,}", unicodedata.normalize("NFKC", text).lower()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--list", action="store_true", help="name the files that fall short")
    options = parser.parse_args()
    paths = sorted(path for path in options.folder.rglob("*") if path.is_file())
    counts: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for path in paths:
        count = counts[path.suffix]
        count["files"] += 1
        run = subprocess.run([PITH.parent / "bench_blocks", path], capture_output=True, check=True)
        result = json.loads(run.stdout)
        if "error" in result:
            count["refused"] += 1
            if options.list:
                print(result["error"])
            continue
        text = "\n".join(block["text"] for block in result["blocks"] if block["part"] != "header")
        source = "\n".join(texts_in(path))
        held = set() if path.suffix in (".rst", ".tex") else words_in(source)
        lost = held - words_in(" ".join(block["text"] for block in result["blocks"]))
        made = set(re.findall("[0-9]{2,}", text)) - set(re.findall("[0-9]+", source))
        count["words"] += len(held)
        count["lost"] += len(lost)
        count["short"] += 20 * len(lost) > len(held)
        count["made"] += bool(made)
        if options.list and (20 * len(lost) > len(held) or made):
            print(f"{path}: lost {len(lost)} {sorted(lost)[:6]}, made {sorted(made)[:6]}")
    print("| Kind | Files | Refused | Distinct words kept | Under 95% kept | With a new number |")
    print("|---" * 6 + "|")
    for suffix, count in sorted(counts.items()):
        kept = f"{1 - count['lost'] / count['words']:.1%}" if count["words"] else ""
        short = count["short"] if count["words"] else ""
        print(
            f"| {suffix} | {count['files']} | {count['refused']} "
            f"| {kept} | {short} | {count['made']} |"
        )


if __name__ == "__main__":
    main()
