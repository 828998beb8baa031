"""Steps in which the model reads a value, chooses a category or writes a text."""

import pytest

from support.pdfs import locked_pdf, pdf_of
from webhand.automation.files import from_json, to_json
from webhand.automation.format import Act, Categorise, ReadValue, Repeat, WriteText
from webhand.automation.page_lists import list_around, within_item
from webhand.core.actions import Click, Download, Type
from webhand.core.errors import NeedsApprovalError, SetupError, StepError
from webhand.core.interaction import StopSignal, Unattended
from webhand.core.models import Scores
from webhand.core.steps import Exchange
from webhand.core.values import Joined, Variable
from webhand.export.scripts import selenium_script
from webhand.extraction.answering.passages import Passage
from webhand.extraction.answering.pdf_passages import pdf_pages
from webhand.extraction.answering.value_reader import plain_figure
from webhand.text.numbers import figures_in

# The labels are drawn first and the figures later, as in a filled-in template.
BILL = [
    *[(50, 50, "Meter"), (200, 50, "Period"), (300, 200, "Water"), (300, 215, "Sewerage"), (300, 230, "To pay")],
    *[(50, 64, "77120"), (200, 64, "May 2030"), (450, 200, "£1,040.00"), (450, 215, "£12.50"), (450, 230, "£1,052.50")],
]


class Scripted:
    name = "scripted"

    def __init__(self, *replies):
        self._replies = list(replies)

    def generate(self, prompt, text, **_):
        return Exchange(text, self._replies.pop(0), 0, 0)

    def choose(self, prompt, text, options):
        scores = self._replies.pop(0)
        return Scores(tuple(scores.get(option, -20.0) for option in options), Exchange(text, "", 0, 0))


class Answering(Unattended):
    def __init__(self, picks, says=None):
        self.questions, self._picks, self._says = [], picks, says

    def pick(self, question, choices):
        self.questions.append(question)
        return self._picks

    def ask(self, question):
        return self._says


def test_a_pdf_is_read_by_where_its_words_are(tmp_path):
    (file := tmp_path / "bill.pdf").write_bytes(pdf_of([], BILL))
    assert [[passage.text for passage in page] for page in pdf_pages(file, StopSignal())] == [
        [],
        [
            "Meter · Period",
            "Meter: 77120 · Period: May 2030",
            "Water · £1,040.00",
            "Sewerage · £12.50",
            "To pay · £1,052.50",
        ],
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pdf_of([]), "may be a scan"),
        (locked_pdf(), "locked with a password"),
        (pdf_of(BILL)[:90], "is damaged"),
        (b"<html>Sign in</html>", "is not a PDF"),
        (b"", "is damaged"),
        (pdf_of(*[[]] * 201), "more than 200 pages"),
    ],
    ids=["scan", "locked", "cut short", "html", "empty", "long"],
)
def test_a_pdf_that_cannot_be_read_is_named_with_the_cause(tmp_path, content, message):
    (file := tmp_path / "bill.pdf").write_bytes(content)
    with pytest.raises(StepError, match=f"bill.pdf .*{message}"):
        pdf_pages(file, StopSignal())


def test_a_number_is_read_as_the_rest_of_its_document_writes_them():
    def read(line, *others):
        passages = [Passage("", text) for text in (line, *others)]
        return plain_figure(*figures_in(line), passages)

    assert read("Summe · 1.234 €", "Porto · 4,90 €") == "1234"
    assert read("Balance · ($50.00)") == read("Saldo · 50,00-") == "-50.00"
    with pytest.raises(StepError, match="no one clear meaning"):
        read("Sum · 1.234")


def test_an_item_with_no_pdf_does_not_get_the_value_of_the_one_before(bench):
    bench.site.route("/may.pdf", lambda _: (200, {"Content-Type": "application/pdf"}, pdf_of(BILL)))
    bench.open("<ul><li>May <a href=/may.pdf download>Bill</a><li>June <a href=#none>Bill</a></ul>")
    items = list_around(bench.page, link := bench.element("a"))
    opening = Act(action=Click(target=within_item(bench.page, items, link)))
    reading = ReadValue(name="total", wanted="to pay", source="download", result=True)
    model = Scripted("£1,052.50", "£1,052.50")
    replay = bench.replay(bench.automation(Repeat(items=items, steps=(opening, reading))), model=model)
    assert replay.results["total"] == ["£1,052.50"]
    assert replay.steps[-1].message.startswith("No new file")


def test_a_value_is_read_from_a_field_or_said_to_be_missing(bench):
    bench.open("<h1>Parcel 7</h1><label>Weight <input value='2.5 kg'></label>")
    step = ReadValue(name="w", wanted="the weight", kind="number", spelling="decimal_comma", result=True)
    found = bench.replay(bench.automation(step), model=Scripted({"2.5": -1}))
    assert found.results == {"w": ["2,5"], "w source": [f"{bench.start}: “Weight: 2.5 kg”"]}
    missing = bench.replay(bench.automation(step), model=Scripted({"(not said)": -1}))
    assert (missing.passed, missing.results) == (False, {})
    assert "could not find the weight" in missing.steps[-1].message
    torn = bench.replay(bench.automation(step), model=Scripted({"2.5": -1, "7": -1.2}))
    assert (torn.passed, torn.results) == (False, {})
    assert "unsure whether the weight is 2.5" in torn.steps[-1].message
    as_text = step.model_copy(update={"kind": "text"})
    assert bench.replay(bench.automation(as_text), model=Scripted("2.5 kg")).results["w"] == ["2.5 kg"]


def test_an_unclear_category_is_left_to_the_person_or_the_fallback(bench):
    def chosen(scores, **options):
        step = Categorise(name="c", subject="Hm.", categories=("Praise", "Complaint"), result=True, **options)
        return bench.replay(
            bench.automation(step), model=Scripted(dict(zip(step.categories, scores, strict=True)))
        ).results.get("c")

    bench.open("<p>Inbox")
    assert chosen((-4.0, -0.1)) == ["Complaint"]
    assert chosen((-0.8, -0.6), if_unsure="Other") == ["Other"]
    assert chosen((-0.8, -0.6)) is None
    bench.person = Answering(picks=0)
    assert chosen((-0.8, -0.6)) == ["Praise"]


def test_a_written_text_is_used_only_once_it_is_approved_or_that_is_waived(bench):
    def written(draft, person, **options):
        bench.person = person
        step = WriteText(name="t", instruction="say that order 17 is late", result=True, **options)
        return bench.replay(bench.automation(step), model=Scripted(draft)).results["t"]

    bench.open("<p>Inbox")
    assert written("Order 17 is late.", person := Answering(picks=0)) == ["Order 17 is late."]
    assert person.questions == ["Use this text? “Order 17 is late.”"]
    assert written("Order 17 is late.", Answering(picks=1, says="Sorry!")) == ["Sorry!"]
    assert written("Order 17 is late.", Unattended(), approval=False) == ["Order 17 is late."]
    with pytest.raises(NeedsApprovalError):
        written("Order 17 is late.", Unattended(approves=True))
    with pytest.raises(NeedsApprovalError, match="a number that you did not give"):
        written("Order 17 is 3 days late.", Unattended(), approval=False)


@pytest.mark.model
def test_the_real_model_reads_a_download_chooses_a_category_and_writes(bench, larger_model, embedder):
    link = bench.site.file(
        pdf_of([(50, 50, "Dear customer")], BILL), "/bill.pdf", {"Content-Disposition": "attachment"}
    )
    bench.open(f"<a href='{link}'>Bill</a><p id=note>The tap has leaked for weeks and nobody came.</p><input id=sum>")
    automation = bench.automation(
        Download(target=bench.named("Bill")),
        ReadValue(name="due", wanted="the amount to pay", source="download", kind="number", result=True),
        Type(target=bench.at("#sum"), value=Variable(variable="due")),
        Categorise(name="kind", subject=bench.at("#note"), categories=("Praise", "Complaint"), result=True),
        WriteText(
            name="reply", instruction=Joined(parts=("remind them to pay £", Variable(variable="due"))), result=True
        ),
    )
    assert from_json(to_json(automation), "file") == automation
    bench.person = Answering(picks=0)
    replay = bench.replay(automation, model=larger_model, embedder=embedder)
    assert replay.passed, (replay.steps[-1].message, replay.steps[-1].reasoning.candidates)
    assert bench.element("#sum").value == "1052.50"
    assert replay.results["due source"][0].endswith(".pdf, page 2: “To pay · £1,052.50”")
    assert replay.results["kind"] == ["Complaint"]
    assert "052.50" in replay.results["reply"][0]
    with pytest.raises(SetupError, match=r"“Read the amount to pay from the downloaded PDF .*“Choose .*“Write"):
        selenium_script(automation)
