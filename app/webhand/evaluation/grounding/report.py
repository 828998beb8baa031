"""One self-contained HTML page: accuracy against time, the figures, and every miss."""

from collections.abc import Sequence
from math import ceil, floor, log10

from jinja2 import Environment

from webhand.core.resources import resource_text
from webhand.evaluation.grounding.figures import Contestant

SHORTEST_PLOTTED = 0.001


def html_report(title: str, contestants: Sequence[Contestant]) -> str:
    figures = [contestant.figures() for contestant in contestants]
    magnitudes = [log10(max(one["median_seconds"], SHORTEST_PLOTTED)) for one in figures]
    low, high = floor(min(magnitudes) - 0.1), ceil(max(magnitudes) + 0.1)
    places = [(magnitude - low) / (high - low) for magnitude in magnitudes]
    ticks = [(f"{10.0**power:g} s", (power - low) / (high - low)) for power in range(low, high + 1)]
    template = Environment(autoescape=True).from_string(resource_text("evaluation/grounding-report.html"))
    return template.render(title=title, rows=list(zip(contestants, figures, places, strict=True)), ticks=ticks)
