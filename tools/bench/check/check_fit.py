"""Fits the weights of one kind of checker in data/check_weights.json, on training rows only: those
of a claim's score, and those of the limit under which it is flagged."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from check_common import (
    SETS,
    auc,
    byte_spans,
    model_flags,
    overlaps,
    parser_for,
    report_weights,
    run_pith,
    sample,
)
from check_hedges import constructed
from common import Record
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
BY_LLMS = {"train_ragtruth": 300, "train_summedits": 400, "train_faithjudge": 150}
# Summaries that copy, as older systems write them. The rows that are scored are left out.
OTHERS = {"faith_summeval": 300}
FALSE_ALARMS = 0.15  # CheckOptions::false_alarms
VERBATIM = 4.6  # The log-odds of a verbatim copy.


def log_odds(chance: float) -> float:
    return float(np.log(max(chance, 1e-9) / max(1 - chance, 1e-9)))


def features_of(signals: Record) -> dict[str, float]:
    """As in src/check/verdict.cpp."""
    answers = ("first_entailment", "entailment", "contradiction")
    return (
        {"bias": 1.0}
        | {name: log_odds(signals.get(name, 0.5)) for name in answers}
        | {
            "copied": signals["copied"],
            "excerpt": signals["copied"] == 1,
            "new_words": np.log1p(signals["new_words"]),
            "missing_name": signals["missing_facts"] > signals["missing_numbers"],
            "missing_number": signals["missing_numbers"] > 0,
            "misplacement": signals["misplacement"],
            "hedged": signals["hedged"] ** 2,
        }
    )


@dataclass
class Summary:
    features: Array  # A row for each claim that is no verbatim copy.
    wrong: NDArray[np.bool_]  # The claims that hold a labelled error.
    claims: int
    faithful: bool

    def lowest(self, weights: Array) -> float:
        return float(np.min(self.features @ weights, initial=VERBATIM))

    def margin(self, weights: Array, slope: float) -> float:
        """How far the lowest claim is above the limit, in log-odds."""
        return float(self.lowest(weights) - slope * np.log(self.claims))

    def labelled(self, weights: Array) -> tuple[Array, NDArray[np.bool_]]:
        """Where the error is not known, it is put in the claim that scores lowest."""
        if self.faithful or self.wrong.any() or len(self.features) == 0:
            return self.features, ~self.wrong
        return self.features[[np.argmin(self.features @ weights)]], np.array([False])


def summary_of(record: Record, size: int) -> Summary:
    claims = [c for c in record["pith"]["claims"] if not c["signals"]["verbatim"]]
    rows = [list(features_of(claim["signals"]).values()) for claim in claims]
    return Summary(
        np.array(rows, dtype=float).reshape(-1, size),
        np.array([overlaps(claim, byte_spans(record)) for claim in claims], dtype=bool),
        len(record["pith"]["claims"]),
        record["label"] == 1,
    )


def fit_score(sets: list[list[Summary]], weights: Array, free: NDArray[np.bool_]) -> Array:
    """Newton's method on the `free` weights. Each set weighs the same, and so do its true and its
    false claims."""
    for _ in range(60):
        gradient, curvature = -2e-3 * weights, 2e-3 * np.eye(len(weights))
        for summaries in sets:
            parts = [summary.labelled(weights) for summary in summaries]
            rows, true = np.vstack([p[0] for p in parts]), np.concatenate([p[1] for p in parts])
            share = np.where(true, 0.5 / true.sum(), 0.5 / (~true).sum())
            chance = 1 / (1 + np.exp(-rows @ weights))
            gradient += rows.T @ (share * (true - chance))
            curvature += rows.T * (share * chance * (1 - chance)) @ rows
        step = np.zeros(len(weights))
        step[free] = np.linalg.solve(curvature[free][:, free], gradient[free])
        weights = weights + step / max(2, np.abs(step).max())
    return weights


def fit_limit(faithful: list[Summary], weights: Array) -> tuple[float, float, float]:
    """The limit's log-odds for one claim, and how they move with the log of the share of false
    alarms and with that of the number of claims. The last is found by quantile regression."""

    def margins_at(slope: float) -> Array:
        return np.array([summary.margin(weights, slope) for summary in faithful])

    def loss(slope: float) -> float:
        margins = margins_at(slope) - np.quantile(margins_at(slope), FALSE_ALARMS)
        return float(np.mean(margins * (FALSE_ALARMS - (margins < 0))))

    slope = min((-step / 20 for step in range(41)), key=loss)
    base = float(np.quantile(margins_at(slope), FALSE_ALARMS))
    shares = np.geomspace(0.03, 0.4, 12)
    logs, rises = np.log(shares / FALSE_ALARMS), np.quantile(margins_at(slope), shares) - base
    return base, float(logs @ rises / (logs @ logs)), slope


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("kind", choices=["question", "classifier", "none"])
    parser.add_argument("--model", help="by default pith's")
    parser.add_argument("--share", type=float, default=1, help="of the usual rows")
    parser.add_argument("--write", action="store_true", help="store the weights")
    options = parser.parse_args()
    command = ["check", *model_flags("none" if options.kind == "none" else options.model)]
    rows = {
        name: sample(name, 10_000)[SETS.get(name, 0) :][: round(options.share * count)]
        for name, count in (BY_LLMS | OTHERS).items()
    }
    rows["constructed"] = constructed(rows["train_ragtruth"], round(options.share * 96))
    outputs = {name: run_pith(command, records, options) for name, records in rows.items()}
    names = list(features_of(outputs["train_ragtruth"][0]["pith"]["claims"][0]["signals"]))
    sets = {name: [summary_of(r, len(names)) for r in rs] for name, rs in outputs.items()}

    start = 0.3 * np.array([name in ("entailment", "copied") for name in names], dtype=float)
    # The constructed rows are all near copies, and so have a say in one weight only.
    is_hedge = np.array(names) == "hedged"
    weights = fit_score([sets[name] for name in BY_LLMS | OTHERS], start, ~is_hedge)
    weights, slope = fit_score(list(sets.values()), weights, is_hedge), 0.0
    if options.kind != "none":
        faithful = [summary for name in BY_LLMS for summary in sets[name] if summary.faithful]
        base, by_share, slope = fit_limit(faithful, weights)
        weights[0] -= base  # So that one claim is flagged under a score of 0.5.
        limit = f"limit_with_{options.kind}"
        report_weights(limit, ["log_share", "log_claims"], [by_share, slope], options.write)
    entry = "score_without_model" if options.kind == "none" else f"score_with_{options.kind}"
    report_weights(entry, names, weights, options.write)
    for name, summaries in sets.items():
        scores = np.array([summary.margin(weights, slope) for summary in summaries])
        true = np.array([summary.faithful for summary in summaries])
        alarms, misses = (scores[true] < 0).mean(), (scores[~true] >= 0).mean()
        area = auc(list(scores), list(true))
        print(f"{name:17} AUC {area:.3f}, false alarms {alarms:.0%}, misses {misses:.0%}")


if __name__ == "__main__":
    main()
