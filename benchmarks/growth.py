"""Whether cost grows in step with size: processor time at the usual size of each input, and at ten times that.

    python benchmarks/growth.py [WORD]

With a word, only the inputs whose names hold it. Linear cost gives a ratio near 10, and quadratic near 100. It exits
with 1 if a ratio is over 25. Pages are measured by benchmarks/observe.py.
"""

import gc
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.automations import target
from support.school import HEADINGS, enrolment
from webhand.automation.files import load_automation, save_automation
from webhand.automation.format import Act, Automation
from webhand.automation.rows.cell_values import Choices
from webhand.automation.rows.column_mapping import needs_of
from webhand.automation.rows.plan import make_plan
from webhand.automation.rows.progress import Ledger
from webhand.automation.rows.results_sheet import ResultsSheet
from webhand.core.actions import Tick, Type
from webhand.core.observations import Observation
from webhand.core.values import Values, Variable
from webhand.export.scripts import selenium_script
from webhand.gherkin.features import read_feature
from webhand.gherkin.when_steps import instructions_for
from webhand.instructions.follower import checked
from webhand.instructions.understanding import commands
from webhand.instructions.understanding.clauses import first_clause
from webhand.instructions.understanding.collect_commands import collect_request
from webhand.instructions.understanding.literal import is_literal
from webhand.instructions.understanding.page_commands import page_command
from webhand.sheets.reader import read_sheet
from webhand.sheets.writer import write_table
from webhand.text.dates import date_readings, possible_dates
from webhand.text.numbers import number_readings, possible_numbers

WORST_RATIO = 25
LEAST_SECONDS = 0.05
PIECES = [
    "Click Next; ",
    "blue mug ",
    " ",
    '"a ',
    "a in ",
    "a and ",
    "open a and ",
    ". ",
    "a.",
    "/a ",
    "{a ",
    "1,",
    "1 ",
    "pin is x123 ",
]
"""Each is repeated into a text that a careless regular expression would go over again and again."""


def sheet(folder, suffix, rows):
    """Write it, read it, plan its rows, and write their results."""
    lines = [[f"Pupil {n}", f"{n % 16 + 13}/03/{1900 + n // 16}", "Male", str(n), "x", "no"] for n in range(rows)]
    write_table(path := folder / f"pupils{suffix}", HEADINGS.strip().split(","), lines)
    date_readings.cache_clear()
    plan = make_plan(enrolment(), read_sheet(path), Choices())
    ResultsSheet(plan, folder / f"results{suffix}").write(Ledger(plan).row_results)


def automation(folder, steps):
    """Save it, open it, find what it needs from a sheet, and export it."""
    actions = [
        Tick(target=target(f"Box {n}", "checkbox", f"#b{n}"))
        if n % 2
        else Type(target=target(f"Field {n}", css=f"#f{n}"), value=Variable(variable=f"v{n}"))
        for n in range(steps)
    ]
    saved = Automation(name="Long", start="http://shop.test", steps=tuple(Act(action=each) for each in actions))
    save_automation(saved, path := folder / "long.json")
    needs_of(load_automation(path))
    selenium_script(saved)


def feature(folder, scenarios):
    scenario = 'Scenario Outline: S\nWhen I type "<a>" into Name\nThen I see "<a>"\nExamples:\n|a|\n|x|\n|y|\n'
    (path := folder / "long.feature").write_text("Feature: F\nBackground:\nGiven I open /\n" + scenario * scenarios)
    for line in (line for each in read_feature(path).scenarios for line in each.lines):
        instructions_for(line, "http://shop.test", opening=False)


def instruction(piece, characters):
    for sentence in checked([f"Type {piece * (characters // len(piece))}x"], Values()):
        first_clause(sentence, Observation("", "", ()), lambda *_: False)
        commands.plain_command(sentence)
        page_command(sentence)
        collect_request(sentence)


def objective(piece, characters):
    is_literal(f"Enter {piece * (characters // len(piece))}x")


def text(piece, characters):
    """As a cell, and as words on a page."""
    words = f"{piece * (characters // len(piece))}x"
    for read in (date_readings.__wrapped__, number_readings, possible_numbers, possible_dates):
        read(words)


def inputs(folder):
    yield "csv, rows", 1000, partial(sheet, folder, ".csv")
    yield "xlsx, rows", 200, partial(sheet, folder, ".xlsx")
    yield "automation, steps", 100, partial(automation, folder)
    yield "feature, outlines", 20, partial(feature, folder)
    for work, usual in ((instruction, 500), (objective, 500), (text, 2000)):
        for piece in PIECES:
            yield f"{work.__name__} of {piece!r}, characters", usual, partial(work, piece)


def cost(work, size):
    gc.collect()
    began, times = time.process_time(), 0
    while not times or time.process_time() - began < LEAST_SECONDS:
        work(size)
        times += 1
    return (time.process_time() - began) / times


def main(word=""):
    ratios = []
    print(f"{'input':<46}{'usual':>6}{'ms':>9}{'ms at ×10':>11}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder:
        for name, usual, work in inputs(Path(folder)):
            if word in name:
                work(usual)  # imports, and compiled patterns
                small, large = cost(work, usual), cost(work, 10 * usual)
                ratios.append(large / small)
                print(f"{name:<46}{usual:>6}{1000 * small:>9.1f}{1000 * large:>11.1f}{ratios[-1]:>7.1f}", flush=True)
    print(f"The worst ratio is {max(ratios):.1f}.")
    sys.exit(max(ratios) > WORST_RATIO)


if __name__ == "__main__":
    main(*sys.argv[1:2])
