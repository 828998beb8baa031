"""For each row, find the record and read its values."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from webhand.automation.format import Remember
from webhand.automation.healing.healer import PATIENCE
from webhand.automation.labelled_values import target_to_read
from webhand.automation.replay import Replay
from webhand.automation.rows.batch import Batch
from webhand.automation.rows.cell_values import Choices
from webhand.automation.rows.plan import make_plan
from webhand.automation.rows.progress import open_ledger
from webhand.automation.wording import step_words
from webhand.core.actions import Click, Type
from webhand.core.interaction import StopSignal, Unattended
from webhand.core.values import Variable
from webhand.runtime.models import Models
from webhand.runtime.row_worker import RowWorker
from webhand.runtime.session import open_session
from webhand.sheets.reader import read_sheet

VANS = {"V10": ("<a href=/ann>Ann Lee</a>", "May"), "V11": ("-", ""), "V12": ("<a href=/bo>Bo Ray</a>", "June")} | {
    "V13": ("Cy", None)
}
SEARCH = "<form role=search action=/find><input type=search name=q aria-label=Search></form>"


def record(name):
    facts = zip(("Driver", "Service", "Depot"), (*VANS[name], "North"), strict=True)
    shown = (fact for fact in facts if fact[1] is not None)
    return "".join(f"<div><div>{label}:</div><div id={label}>{value}</div></div>" for label, value in shown)


def table(query):
    rows = (f"<tr><td>{name}<td id=Service>{due or ''}<td id=Driver>{who}" for name, (who, due) in VANS.items())
    return f"<table><tr><th>Van<th>Service<th>Driver{''.join(rows)}</table>"


ANSWERS = {
    "the record itself": lambda query: record(query) if query in VANS else "<p>Nothing.",
    "links": lambda query: "".join(f"<p><a href=/van?q={name}>{name}</a>" for name in VANS if query in name),
    "a table": table,
}


class Quiet:
    def perform(self, session, row, request):
        return session.run(request)

    def ended(self, row, result):
        pass


@pytest.mark.parametrize("answer", ANSWERS)
def test_values_are_read_by_their_labels_and_missing_records_stop_nothing(bench, answer, tmp_path, monkeypatch):
    def serve(path, render):
        def respond(request):
            html = render(dict(parse_qsl(urlsplit(request.path).query))["q"])
            return 200, {"Content-Type": "text/html"}, f"<!doctype html><main>{html}</main>".encode()

        bench.site.route(path, respond)

    monkeypatch.setitem(Replay.__init__.__kwdefaults__, "patience", PATIENCE / 50)
    serve("/find", ANSWERS[answer])
    serve("/van", record)
    bench.open(SEARCH)
    steps = [Type(target=bench.at("input"), value=Variable(variable="van"), submit=True)]
    bench.page.driver.get(bench.site.url("/find?q=V10"))
    if answer == "links":
        steps.append(Click(target=bench.at("a")))
        bench.page.driver.get(bench.site.url("/van?q=V10"))
    for name, css in (("driver", "#Driver a"), ("service", "#Service")):
        steps.append(Remember(target=target_to_read(bench.page, bench.element(css), ["V10"]), name=name))
    assert "Ann" not in steps[-2].model_dump_json()
    assert step_words(steps[-2]).startswith("Remember Driver")

    (sheet := tmp_path / "vans.csv").write_text("Van\nV12\nV1\nV2\nV3\nV11\nV13\n")
    plan = make_plan(bench.automation(*steps, van="V10"), read_sheet(sheet), Choices())
    with open_ledger(plan, tmp_path / "vans.json", tmp_path / "results.csv") as ledger:
        batch = Batch(ledger, Unattended())
        RowWorker(open_session(bench.page.driver, Models(StopSignal()), batch), batch, Quiet()).lead()
    results = read_sheet(tmp_path / "results.csv")
    assert list(zip(*map(results.column, ("Status", "driver", "service")), strict=True)) == [
        ("done", "Bo Ray", "June"),
        *[("not found", "", "")] * 3,
        ("done", "-", ""),
        ("done" if answer == "a table" else "failed", "Cy", ""),
    ]
    assert batch.status == ("done" if answer == "a table" else "failed")


def test_a_link_in_a_toolbar_is_not_tied_to_its_neighbours(bench):
    def ticket(number, watch):
        bar = f"<div class=bar><a href=/{watch}>{watch}</a> <a href='/edit?{number}'>Edit</a></div>"
        return f"{bar}<h1>Ticket</h1><div><p>A note.</p><a href='/note?{number}'>Edit</a></div>{bar}"

    bench.site.page("<script>report(location.search)</script>", "/edit")
    bench.open(ticket(1, "Unwatch"))
    automation = bench.automation(Click(target=bench.at("a[href^='/edit']")))
    bench.serve(ticket(2, "Watch"))
    assert bench.replay(automation, strict=True).passed
    assert bench.site.wait_for_reports() == ["?2"]
