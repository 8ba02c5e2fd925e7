"""How often `pith check --fix` restores a reference sentence in which one name or number was
swapped, and how often it changes a sentence that people labelled faithful."""

import random
import re
from collections import Counter

from check_common import SETS, parser_for, run_pith, sample
from common import Record

# Found without pith: numbers, and capitalized runs that do not start a sentence.
PATTERNS = {
    "number": r"(?<![\w.,])\d+(?:[.,]\d+)*(?![\w]|[.,]\d)",
    "name": r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*(?![\w-])",
}
NOT_NAMES = r"day\b|uary|March|April|May|June|July|August|mber|October|^Mrs"


def facts_in(text: str, kind: str) -> list[re.Match[str]]:
    return [m for m in re.finditer(PATTERNS[kind], text) if not re.search(NOT_NAMES, m[0])]


def swapped_references(rows: int) -> list[Record]:
    """Names and numbers take turns. Half give way to another of the same article, and half to one
    of another article. The one that goes is in the source, or nothing could restore it."""
    generator = random.Random(1)
    # The swaps were tuned on the first 150.
    articles = sample("news_cnndm", 489)[150:]
    cases: list[Record] = []
    for index, article in enumerate(articles):
        kind, is_own = ("name", "number")[len(cases) % 2], len(cases) % 4 < 2
        document = article["document"]
        known = {match[0] for match in facts_in(document, kind)}
        places = [
            (line, match)
            for line in article["summary"].split("\n")
            for match in facts_in(line, kind)
            if match[0] in known
        ]
        if not places or len(cases) == rows:
            continue
        line, match = generator.choice(places)
        pool = known if is_own else {m[0] for m in facts_in(articles[index - 1]["document"], kind)}
        others = sorted(
            other
            for other in pool
            if other not in line and match[0] not in other and (is_own or other not in document)
        )
        if others:
            wrong = line[: match.start()] + generator.choice(others) + line[match.end() :]
            group = f"{kind} from {'the same' if is_own else 'another'} article"
            answer = {"truth": line, "last_word": match[0].split()[-1], "group": group}
            cases.append({"document": document, "prediction": wrong} | answer)
    return cases


def faithful_claims(record: Record) -> list[int]:
    """The numbers of the claims that people found faithful."""
    claims = record["pith"]["claims"]
    passed = [sentence["text"] for sentence in record.get("sentences", []) if sentence["label"]]
    return [
        index
        for index, claim in enumerate(claims)
        if record["label"] or any(claim["text"] in text for text in passed)
    ]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--rows", type=int, default=100, help="swapped references")
    parser.add_argument("--sets", nargs="*", default=list(SETS)[:3], choices=list(SETS))
    options = parser.parse_args()
    outcomes: dict[str, Counter[str]] = {}
    for record in run_pith(["check", "--fix"], swapped_references(options.rows), options):
        result = record["pith"]
        outcome = result["edits"][0]["kind"] if result["edits"] else "unchanged"
        if result["fixed"] == record["truth"]:
            outcome = "restored"
        elif outcome == "swap" and result["edits"][0]["after"].split()[-1] == record["last_word"]:
            outcome = "right in another form"  # Such as the surname alone.
        for group in (record["group"], "all"):
            outcomes.setdefault(group, Counter())[outcome] += 1
    for group, counts in sorted(outcomes.items()):
        print(f"{group:30} restored {counts['restored'] / counts.total():.1%}  {dict(counts)}")
    for name in options.sets:
        records = run_pith(["check", "--fix"], sample(f"faith_{name}", SETS[name]), options)
        changed = [
            any(edit["claim"] == index for edit in record["pith"]["edits"])
            for record in records
            for index in faithful_claims(record)
        ]
        print(f"{name:11} changed {sum(changed)} of {len(changed)} faithful sentences")


if __name__ == "__main__":
    main()
