"""How often free wording is read as the right actions: element, verb and value, and every action of a sentence.

python benchmarks/grounding/wording.py [held-out|languages|fitting] [--cache FOLDER]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from bench import Bench, open_bench
from worded_pages import Meant, element_meant, load_pages

from webhand.core.errors import StepError
from webhand.core.observations import Observation
from webhand.core.steps import Reasoning
from webhand.grounding.candidates import Kind, Recent
from webhand.grounding.grounder import Grounder
from webhand.grounding.retriever import Retriever
from webhand.instructions.understanding.clauses import sentences
from webhand.instructions.understanding.interpreter import Interpreter
from webhand.text.words import spoken

Understood = tuple[str, tuple[str, ...], bool]
"""An element's key, the words of its value, and whether it ends up on."""


def understood(said: str, seen: Observation, recent: Recent, bench: Bench) -> Iterator[Understood | None]:
    interpreter, reasoning = Interpreter(Grounder(Retriever(bench), bench), bench), Reasoning()
    for rest in sentences(said):
        while rest:
            first, rest = interpreter.first_clause(rest, seen, recent, reasoning)
            try:
                clause = interpreter.clause(first, seen, recent, reasoning)
            except StepError:
                yield None
                return
            if action := interpreter.untargeted(clause, seen):
                yield _kind_of_step(action.words())
                continue
            arguments = (clause, seen, recent, reasoning)
            reading = interpreter.literally(*arguments) or interpreter.by_meaning(*arguments)
            if len(reading.grounding.best) != 1:
                yield None
                return
            (match,) = reading.grounding.best
            intent = interpreter.complete(clause, reading.intent, match, reasoning)
            recent.add(match.candidate.element)
            value = intent.value or "" if match.candidate.kind in (Kind.FIELD, Kind.LIST) else ""
            yield match.candidate.element.key, spoken(value), intent.verb != "untick"


def expected(meant: Meant, seen: Observation) -> Understood | None:
    if not meant.has_element:
        return None if meant.label == "nothing" else _kind_of_step(meant.label)
    return element_meant(meant, seen).key, spoken(meant.value or ""), meant.on


def _kind_of_step(words: str) -> Understood:
    """A step with no element, by its first words. Any length of wait will do."""
    verb, *rest = (word for word in spoken(words) if word not in ("the", "key"))
    return verb, () if verb == "wait" else tuple(rest), True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", nargs="?", default="held-out", choices=("held-out", "languages", "fitting"))
    parser.add_argument("--cache", type=Path)
    arguments = parser.parse_args()
    counts = {"right": 0, "declined": 0, "wrong": 0}
    with open_bench(arguments.cache) as bench:
        for page in load_pages(arguments.part):
            seen = bench.observe(page.html.encode())
            names = {element.key: element.description.name for element in seen.elements}
            for errand in page.errands:
                done = Recent()
                for said, meant in errand:
                    found = list(understood(said, seen, Recent(done.last, set(done.keys)), bench))
                    wanted = [expected(one, seen) for one in meant]
                    verdict = "right" if found == wanted else "declined" if None in found else "wrong"
                    counts[verdict] += 1
                    if verdict != "right":
                        print(f"{verdict}: {said} ->", [one and (names.get(one[0], one[0]), *one[1:]) for one in found])
                    for one in meant:  # The next instruction is judged as if this one had gone well.
                        if one.has_element:
                            done.add(element_meant(one, seen))
    total = sum(counts.values())
    print(", ".join(f"{count} {verdict} ({count / total:.1%})" for verdict, count in counts.items()), f"of {total}")


if __name__ == "__main__":
    main()
