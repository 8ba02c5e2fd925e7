"""How often `pith check --fix` restores a reference sentence in which one name or number was
swapped, and how often it changes a sentence that people labelled faithful."""

import random
import re
from collections import Counter

from check_common import SETS, parser_for, run_pith, sample
from check_ranker import FITTED_ON
from common import Record

# Found without pith: numbers, and capitalized runs that do not start a sentence.
PATTERNS = {
    "number": r"(?<![\w.,])\d+(?:[.,]\d+)*(?![\w]|[.,]\d)",
    "name": r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*(?![\w-])",
}
TRUE_SETS = [
    "test_ragtruth",
    "test_faithjudge",
    "faith_qags_cnndm",
    "faith_qags_xsum",
    "faith_summeval",
]
NOT_NAMES = r"day\b|uary|March|April|May|June|July|August|mber|October|^Mrs"


def facts_in(text: str, kind: str) -> list[re.Match[str]]:
    return [m for m in re.finditer(PATTERNS[kind], text) if not re.search(NOT_NAMES, m[0])]


def swap_in(article: Record, other: Record, case: int, generator: random.Random) -> Record | None:
    """Names and numbers take turns. Half give way to another of the same article, and half to one
    of the `other`. The one that goes is in the source, or nothing could restore it."""
    kind, is_own = ("name", "number")[case % 2], case % 4 < 2
    document = article["document"]
    known = {match[0] for match in facts_in(document, kind)}
    places = [
        (line, match)
        for line in article["summary"].split("\n")
        for match in facts_in(line, kind)
        if match[0] in known
    ]
    if not places:
        return None
    line, match = generator.choice(places)
    pool = known if is_own else {m[0] for m in facts_in(other["document"], kind)}
    others = sorted(
        fact
        for fact in pool
        if fact not in line and match[0] not in fact and (is_own or fact not in document)
    )
    if not others:
        return None
    return {
        "document": document,
        "prediction": line[: match.start()] + generator.choice(others) + line[match.end() :],
        "truth": line,
        "fact": match[0],
        "group": f"{kind} from {'the same' if is_own else 'another'} article",
    }


def swapped_references(articles: list[Record], rows: int) -> list[Record]:
    """An article serves again, with another swap, once all have had their turn."""
    generator = random.Random(1)
    cases: dict[str, Record] = {}
    for turn in range(10 * rows):
        article, other = articles[turn % len(articles)], articles[(turn - 1) % len(articles)]
        if len(cases) < rows and (case := swap_in(article, other, len(cases), generator)):
            cases.setdefault(case["prediction"], case)
    return list(cases.values())


def faithful_claims(record: Record) -> list[int]:
    """The numbers of the claims that people found faithful."""
    claims = record["pith"]["claims"]
    passed = [sentence["text"] for sentence in record.get("sentences", []) if sentence["label"]]
    return [
        index
        for index, claim in enumerate(claims)
        if record["label"] or any(claim["text"] in text for text in passed)
    ]


def fresh_articles(name: str) -> list[Record]:
    """Those on which nothing was fitted."""
    return sample(name, 1000)[FITTED_ON[name] :]


def without_the_answer(cases: list[Record]) -> list[Record]:
    """The same sentences, against sources in which the true fact is blanked. No swap is right."""
    blanked = []
    for case in cases:
        words = "|".join(map(re.escape, case["fact"].split()))
        blank = "some" if case["fact"][0].isdigit() else "someone"
        document = re.sub(rf"\b(?:(?:{words})\b ?)+", f"{blank} ", case["document"])
        blanked.append(case | {"document": document, "group": "with the true one blanked"})
    return blanked


def outcome_of(record: Record) -> str:
    result = record["pith"]
    if result["fixed"] == record["truth"]:
        return "restored"
    swaps = [edit for edit in result["edits"] if edit["kind"] == "swap"]
    if not swaps:
        flagged = result["supported"] is False
        return "only flagged" if flagged else "unnoticed"
    fixed, truth, fact = (
        set(re.findall(r"\w+(?:[.,]\d+)*", text))
        for text in (result["fixed"], record["truth"], record["fact"])
    )
    # Such as the surname alone, or with the first name.
    is_variant = (fixed < truth or truth < fixed) and fixed & fact
    return "right in another form" if is_variant else "wrong swap"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--rows", type=int, default=200, help="swapped references")
    parser.add_argument("--blanked", type=int, default=60, help="of them, again without the answer")
    parser.add_argument("--sets", nargs="*", default=TRUE_SETS, choices=list(SETS))
    parser.add_argument("--articles", default="news_cnndm", choices=list(FITTED_ON))
    options = parser.parse_args()
    cases = swapped_references(fresh_articles(options.articles), options.rows)
    cases += without_the_answer(cases[: options.blanked])
    outcomes: dict[str, Counter[str]] = {}
    for index, record in enumerate(run_pith(["check", "--fix"], cases, options) if cases else []):
        for group in [record["group"]] + ["all"] * (index < options.rows):
            outcomes.setdefault(group, Counter())[outcome_of(record)] += 1
    for group, counts in sorted(outcomes.items()):
        print(f"{group:30} restored {counts['restored'] / counts.total():.1%}  {dict(counts)}")
    for name in options.sets:
        rows = sample(name, SETS[name])
        rows = [r for r in rows if r["label"] or any(s["label"] for s in r.get("sentences", []))]
        records = run_pith(["check", "--fix"], rows, options)
        changed = [
            any(edit["claim"] == index for edit in record["pith"]["edits"])
            for record in records
            for index in faithful_claims(record)
        ]
        print(f"{name:17} changed {sum(changed)} of {len(changed)} faithful sentences")


if __name__ == "__main__":
    main()
