"""OAgent's JSON report and its console report, so that results compare line by line."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from webhand.evaluation.reports.samples import Results, Sample

WEBARENA_TASKS = 812
WEBARENA_PORTS = {
    "gitlab": "8023",
    "map": "3000",
    "reddit": "9999",
    "shopping": "7770",
    "shopping_admin": "7780",
    "wikipedia": "8888",
}
NO_PORT = "unknown"
RULE, DOUBLE_RULE = "-" * 60, "=" * 60


def accuracy_report(results: Results) -> dict[str, Any]:
    """Models and judges are added to OAgent's keys where the results name them."""
    samples = results.samples
    by_site: dict[str, list[Sample]] = defaultdict(list)
    for sample in samples:
        if sample.site:
            by_site[sample.site].append(sample)
    named = {"models": results.models, "judges": results.judges}
    return {
        **_totals(samples),
        "score_distribution": dict(Counter(f"{score:.1f}" for score in sorted(each.score for each in samples))),
        "failed_samples": _failures(samples)[:10],
        "sample_details": [{"sample_name": each.name, "score": each.score, "site": each.site} for each in samples[:5]],
        "site_statistics": {
            site: {"port": WEBARENA_PORTS.get(site, NO_PORT), **_totals(own), "failed_samples": _failures(own)[:5]}
            for site, own in by_site.items()
        },
        **{key: names for key, names in named.items() if names},
    }


def console_report(results: Results) -> Iterator[str]:
    report = accuracy_report(results)
    sites, successes = report["site_statistics"], report["successful_samples"]
    yield from (DOUBLE_RULE, "Sample Accuracy Statistics Report", DOUBLE_RULE, f"Results Directory: {results.folder}")
    yield from (f"{key.title()}: {', '.join(report[key])}" for key in ("models", "judges") if key in report)
    yield RULE
    *counts, average = _total_lines(report)
    yield from counts
    if not sites or sites.keys() & WEBARENA_PORTS:
        yield f"Accuracy for {WEBARENA_TASKS} samples: {successes / WEBARENA_TASKS:.4f} ({successes}/{WEBARENA_TASKS})"
    yield average
    if results.left_out:
        yield f"Left Out: {len(results.left_out)}"
    yield from (RULE, "Score Distribution:")
    for score, number in report["score_distribution"].items():
        yield f"  Score {score}: {number} samples ({number / report['total_samples']:.2%})"
    yield from (RULE, "Statistics by Website:", RULE)
    for site, own in sorted(sites.items()):
        yield ""
        yield f"{site.upper()}:" if own["port"] == NO_PORT else f"{site.upper()} (Port: {own['port']}):"
        yield from (f"  {line}" for line in _total_lines(own))
        if own["failed_samples"]:
            yield f"  Failed Sample Examples: {', '.join(own['failed_samples'][:3])}"
    yield from (RULE, DOUBLE_RULE)


def _totals(samples: Sequence[Sample]) -> dict[str, float]:
    successes, divisor = sum(sample.succeeded for sample in samples), len(samples) or 1
    return {
        "total_samples": len(samples),
        "successful_samples": successes,
        "failed_samples_count": len(samples) - successes,
        "accuracy": round(successes / divisor * 100, 2),
        "average_score": round(sum(sample.score for sample in samples) / divisor, 4),
    }


def _total_lines(totals: Mapping[str, Any]) -> list[str]:
    return [
        f"Total Samples: {totals['total_samples']}",
        f"Successful Samples: {totals['successful_samples']}",
        f"Failed Samples: {totals['failed_samples_count']}",
        f"Accuracy: {totals['accuracy']}%",
        f"Average Score: {totals['average_score']}",
    ]


def _failures(samples: Sequence[Sample]) -> list[str]:
    return [sample.name for sample in samples if not sample.succeeded]
