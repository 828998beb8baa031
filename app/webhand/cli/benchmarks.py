"""`webhand eval miniwob`, `webarena` and `webvoyager`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, TypeAlias

import typer

from webhand.cli import options

MaxSteps: TypeAlias = Annotated[int, typer.Option("--max-steps", metavar="N", min=1, help="For one task.")]
TimeLimit: TypeAlias = Annotated[int, typer.Option("--time-limit", metavar="SECONDS", min=1, help="For one task.")]
Workers: TypeAlias = Annotated[
    int, typer.Option("--workers", metavar="N", min=1, help="Browsers at work at once. They share one model.")
]
StartOver: TypeAlias = Annotated[
    bool, typer.Option("--start-over", help="Also run the tasks that the folder already has results for.")
]
AlwaysYes: TypeAlias = Annotated[bool, typer.Option("--yes", hidden=True)]
OUT = typer.Option("--out", metavar="FOLDER", file_okay=False, help="Keep each task's trajectory here.")


def miniwob(
    tasks: Annotated[Path, typer.Option("--tasks", metavar="FILE", help="The names of tasks, one on each line.")],
    seeds: Annotated[int, typer.Option(metavar="N", min=1, help="Episodes of each task.")] = 1,
    out: Annotated[Path | None, OUT] = None,
    max_steps: MaxSteps = 10,
    time_limit: TimeLimit = 600,
    workers: Workers = 1,
    start_over: StartOver = False,
    model: options.Model = None,
    embedder: options.Embedder = None,
    browser: options.Browser = "embedded",
    headless: options.Headless = False,
    as_json: options.AsJson = False,
    yes: AlwaysYes = False,
) -> None:
    """Run the agent on MiniWoB++'s small pages, which give their own reward."""
    from webhand.cli.benchmark_runs import print_figures, run_with_progress
    from webhand.evaluation.figures import run_figures
    from webhand.evaluation.miniwob.episodes import episode_figures, load_episodes
    from webhand.evaluation.miniwob.pages import installed_pages, serving
    from webhand.evaluation.setting import Setting

    with serving(installed_pages()) as pages, TemporaryDirectory(prefix="webhand-") as scratch:
        episodes = load_episodes(tasks, pages, seeds)
        setting = Setting(
            out or Path(scratch),
            max_steps=max_steps,
            time_limit=time_limit,
            workers=workers,
            start_over=start_over,
            browser=browser,
            headless=headless,
            model=model,
            embedder=embedder,
        )
        outcomes = run_with_progress(episodes, setting)
    figures = run_figures(outcomes, setting) | episode_figures(episodes, outcomes)
    headline = "{success_rate:.1%} of {episodes} episodes succeeded, {strict_rate:.1%} with the full reward."
    print_figures(headline.format_map(figures), figures, as_json=as_json)
