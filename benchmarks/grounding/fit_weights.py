"""Fit the weights of the evidence, and cross-validate them over sites.

    python benchmarks/grounding/fit_weights.py CASES... [--cache FOLDER] [--write]

CASES is in the format of `webhand eval grounding`; the instructions of `fitting.toml` are added to it. Each example is
also used with its right element removed, which teaches the weights when to decline.
"""

import argparse
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

import numpy as np
from bench import Bench, open_bench
from scipy.optimize import minimize
from worded_pages import element_meant, load_pages

from webhand.core.observations import Observation
from webhand.core.resources import resource_path
from webhand.core.steps import Reasoning
from webhand.evaluation.grounding.cases import load_cases
from webhand.grounding.candidates import Recent, candidates_of
from webhand.grounding.features import WEIGHTS_FILE, Weights
from webhand.grounding.grounder import Grounder, close_calls, leaders, ranked, stage_of
from webhand.grounding.retriever import Match, Retriever
from webhand.instructions.understanding.interpreter import intent_of
from webhand.instructions.understanding.reader import Clause
from webhand.text.instructions import plain

FOLDS = 5
ABSENT_SHARE = {"command": 0.3, "free": 0.08}
"""How much an example counts with its element removed. Free wording comes from someone looking at the page."""
SHRINKAGE = 0.03
STAGE_SHRINKAGE = 0.25
JUDGED_SHRINKAGE = 0.3
FREELY_REFITTED = ("any", "model", "model's lead")
# Evidence that could only ever speak for a candidate, or against it. Few examples might otherwise say the opposite.
ONLY_FOR = ("said", "head ", "place ", "words ", "bm25", "for a field", "model")
ONLY_AGAINST = ("not said", "unasked", "unlike", "hidden", "for no field")
# Habits of the examples, not of the words: they may tip a close call, but never outvote what was said.
LARGEST_HABITS = {"already done": 4, "in page frame": 2, "in same form": 1.5, "leaves the form": 1.5, "comes next": 1.5}


@dataclass(frozen=True)
class Example:
    source: str
    site: str
    said: str
    stage: str
    matches: Sequence[Match]
    right: frozenset[str]
    """Keys of the right elements. Empty once they are removed."""


def gather(files: Sequence[Path], bench: Bench, grounder: Grounder) -> Iterator[Example]:
    def both(
        source: str, site: str, said: str, seen: Observation, right: set[str], recent: Recent
    ) -> Iterator[Example]:
        intent = intent_of(Clause(said))
        for gone in (set(), right):
            candidates = candidates_of(tuple(element for element in seen.elements if element.key not in gone))
            matches = grounder.retrieve(intent, candidates, recent)
            yield Example(source, site, plain(said), stage_of(intent), matches, frozenset(right - gone))

    for source, case in ((f"{file.parent.name}/{file.stem}", case) for file in files for case in load_cases(file)):
        seen = bench.observe(case.html())
        right = {element.key for element in seen.elements if element.xpath in case.xpaths}
        yield from both(source, Path(case.page).name, case.instruction, seen, right, Recent())
    for page in load_pages("fitting"):
        seen = bench.observe(page.html.encode())
        for errand in page.errands:
            recent = Recent()
            for said, meant in errand:
                elements = [element_meant(one, seen) for one in meant if one.has_element]
                if len(elements) == len(meant) == 1:
                    yield from both("wording", seen.title, said, seen, {elements[0].key}, recent)
                for element in elements:
                    recent.add(element)


def fit(examples: Sequence[Example], prior: Weights, shrinkage: float) -> Weights:
    """A conditional logit in which "none of them" scores 0."""
    usable = [one for one in examples if one.matches and (not one.right or any(_rights(one)))]
    names = sorted({name for one in usable for name in one.matches[0].features} | set(prior.by_feature))
    tables = [
        np.array([[match.features.get(name, 0) for name in names] for match in one.matches] + [[0] * len(names)], float)
        for one in usable
    ]
    answers = [np.array([*_rights(one), not one.right]) for one in usable]
    start = np.array([prior.by_feature.get(name, 0.0) for name in names])
    pull = np.array([SHRINKAGE / 10 if name in FREELY_REFITTED else shrinkage for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = pull @ (weights - start) ** 2 / 2, pull * (weights - start)
        for one, table, answer in zip(usable, tables, answers, strict=True):
            scores, share = table @ weights, 1 if one.right else ABSENT_SHARE[one.stage]
            every, right = np.logaddexp.reduce(scores), np.logaddexp.reduce(scores[answer])
            total += share * (every - right)
            slope += share * (np.exp(scores - every) @ table - np.exp(scores[answer] - right) @ table[answer])
        return total, slope

    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[*map(_bounds, names)]).x
    return Weights({name: round(float(weight), 2) for name, weight in zip(names, found, strict=True)})


def _bounds(name: str) -> tuple[float | None, float | None]:
    if name in LARGEST_HABITS:
        return -LARGEST_HABITS[name], LARGEST_HABITS[name]
    if any(part in name for part in ONLY_AGAINST):
        return None, 0
    return (0 if any(part in name for part in ONLY_FOR) else None), None


def _rights(example: Example) -> list[bool]:
    return [match.candidate.element.key in example.right for match in example.matches]


def judged(example: Example, weights: dict[str, Weights], grounder: Grounder) -> Example | None:
    close = close_calls(ranked(example.matches, weights[example.stage]))
    return replace(example, matches=grounder.judge(example.said, close, Reasoning())) if close else None


def fit_all(examples: Sequence[Example], grounder: Grounder | None) -> dict[str, Weights]:
    shared = fit(examples, Weights({}), SHRINKAGE)
    weights = {}
    for stage in ("command", "free"):
        own = [one for one in examples if one.stage == stage]
        weights[stage] = fit(own, shared, STAGE_SHRINKAGE)
        if grounder:
            close = [found for one in own if (found := judged(one, weights, grounder))]
            weights[f"{stage}, judged"] = fit(close, weights[stage], JUDGED_SHRINKAGE)
    return weights


def outcome(example: Example, weights: dict[str, Weights], grounder: Grounder | None) -> tuple[Match | None, bool]:
    """The choice, and whether the model had a say in it."""
    heard = judged(example, weights, grounder) if grounder else None
    ranking = ranked((heard or example).matches, weights[f"{example.stage}, judged" if heard else example.stage])
    return next(iter(leaders(ranking)), None), heard is not None


def cross_validate(examples: Sequence[Example], grounder: Grounder | None) -> list[tuple[Example, Match | None, bool]]:
    results = []
    for fold in range(FOLDS):
        aside = {one.site for one in examples if zlib.crc32(one.site.encode()) % FOLDS == fold}
        weights = fit_all([one for one in examples if one.site not in aside], grounder)
        results += [(one, *outcome(one, weights, grounder)) for one in examples if one.site in aside]
    return results


def report(results: Sequence[tuple[Example, Match | None, bool]]) -> None:
    for source in sorted({example.source for example, *_ in results}):
        present = [result for result in results if result[0].source == source and result[0].right]
        absent = [choice for example, choice, _ in results if example.source == source and not example.right]
        right = mean(bool(choice and choice.candidate.element.key in one.right) for one, choice, _ in present)
        print(
            f"{source}: {right:.1%} of {len(present)} right, "
            f"{mean(not choice for _, choice, _ in present):.1%} declined, "
            f"{mean(heard for *_, heard in present):.0%} judged; "
            f"{mean(not choice for choice in absent):.1%} declined with the element removed"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path, nargs="+")
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--write", action="store_true", help=f"replace resources/{WEIGHTS_FILE}")
    arguments = parser.parse_args()
    with open_bench(arguments.cache) as bench:
        grounder = Grounder(Retriever(bench), bench)
        examples = list(gather(arguments.cases, bench, grounder))
        report(cross_validate(examples, grounder))
        if arguments.write:
            weights = {name: one.by_feature for name, one in fit_all(examples, grounder).items()}
            resource_path(WEIGHTS_FILE).write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
