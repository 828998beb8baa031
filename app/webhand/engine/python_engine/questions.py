"""One question about the open page, as one step."""

import time

from webhand.browser.page import Page
from webhand.core.models import Embedder, LanguageModel
from webhand.core.steps import Reasoning, Step
from webhand.engine.python_engine.passages import passages_of
from webhand.engine.python_engine.reading import Reader

READ_TEXT = 'text = driver.execute_script("return document.body.innerText")'


def read_answer(question: str, page: Page, model: LanguageModel, embedder: Embedder) -> tuple[Step, str | None]:
    started, reasoning = time.monotonic(), Reasoning()
    finding = Reader(model, embedder).find(question, passages_of(page), reasoning)
    answer = finding.answer if finding else None
    message = answer or "This page does not seem to say. Open the page that does, and ask again."
    return Step(question, bool(finding), READ_TEXT, time.monotonic() - started, message, reasoning=reasoning), answer
