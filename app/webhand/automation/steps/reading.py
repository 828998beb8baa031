"""The step that reads a described value from the page, or from the PDF that was downloaded last."""

from collections.abc import Iterator, Sequence

from webhand.automation.format import ReadValue
from webhand.automation.steps.context import Context
from webhand.core.errors import AmbiguousStepError, StepError, TargetMissingError
from webhand.core.i18n import tr
from webhand.core.steps import StepEvent
from webhand.core.targets import Target
from webhand.extraction.answering.passages import Passage, passages_in, passages_of
from webhand.extraction.answering.pdf_passages import pdf_pages
from webhand.extraction.answering.value_reader import Reading, ValueReader, plain_figure
from webhand.text.numbers import Figure

FIELD_ROLES = ("textbox", "spinbutton", "combobox")


def read_value(step: ReadValue, context: Context) -> Iterator[StepEvent]:
    run, wanted = context.run, context.text(step.wanted)
    document, pages = _document(step, wanted, context)
    passages = [passage for page in pages for passage in page]
    reader = ValueReader(run.model, run.embedder, context.reasoning)
    readings = (reader.number if step.kind == "number" else reader.text)(wanted, passages)
    if not readings:
        raise TargetMissingError(
            tr(
                "I could not find {wanted} in {document}. If it is there, describe it in the words used beside it.",
                wanted=wanted,
                document=document,
            )
        )
    reading = _chosen(wanted, readings, context)
    if len(pages) > 1:
        number = next(number for number, page in enumerate(pages, 1) if reading.passage in page)
        document = tr("{file}, page {number}", file=document, number=number)
    source = f"{document}: “{reading.passage.text}”"
    value = reading.value
    if step.kind == "number":
        value = plain_figure(value, passages)
        value = value.replace(".", ",") if step.spelling == "decimal_comma" else Figure(value)
    done = context.assign(step, value, tr("Read from {source}", source=source))
    if step.result:
        run.results.setdefault(f"{step.name} source", []).append(run.values.mask(source))
    yield done


def _chosen(wanted: str, readings: Sequence[Reading], context: Context) -> Reading:
    if len(readings) == 1:
        return readings[0]
    choices = [context.run.values.mask(f"{each.value} (“{each.passage.text}”)") for each in readings]
    picked = context.run.person.pick(tr("Which of these is {wanted}?", wanted=wanted), choices)
    if picked is None:
        raise AmbiguousStepError(
            tr(
                "The model is unsure whether {wanted} is {choices}. Describe it more closely.",
                wanted=wanted,
                choices=tr(" or ").join(choices[:3]),
            )
        )
    return readings[picked]


def _document(step: ReadValue, wanted: str, context: Context) -> tuple[str, list[list[Passage]]]:
    """Its name, and the passages of each of its pages."""
    run, page = context.run, context.run.stepper.page
    if step.source == "download":
        file = run.stepper.executor.latest_file()
        item = run.aim.item.text if run.aim.item else ""
        if run.files_read.setdefault((context.path, file, wanted), item) != item:
            raise StepError(tr("No new file has been downloaded. Download one in an earlier step."))
        return file.name, pdf_pages(file, page.stop)
    page.settle()
    if isinstance(step.source, Target):
        return page.address(), [passages_in(run.aim.text(step.source, context.reasoning))]
    fields = [
        passage
        for element in page.observe().elements
        if element.description.role in FIELD_ROLES and element.value and element.visibility != "hidden"
        for passage in passages_in(f"{element.description.label}: {element.value}")
    ]
    return page.address(), [passages_of(page) + fields]
