"""Questions about the open page. The answer is always a run of the page's own words."""

import time

from webhand.browser.page import Page
from webhand.core.models import Embedder, LanguageModel
from webhand.core.steps import Reasoning, Step
from webhand.engine.prompts import load_prompt
from webhand.engine.understanding.spans import copy_span
from webhand.retrieval.passages import best_passages

READ_TEXT = "document.body.innerText"
CODE = f'text = driver.execute_script("return {READ_TEXT}")'


def read_answer(question: str, page: Page, model: LanguageModel, embedder: Embedder) -> tuple[Step, str | None]:
    started, reasoning = time.monotonic(), Reasoning("The model copied it from the likeliest passages.")
    page.driver.switch_to.default_content()
    text = " ".join(best_passages(question, page.driver.execute_script(f"return {READ_TEXT}") or "", embedder))
    answer = copy_span(model, load_prompt("answer"), text, f"Question: {question}", reasoning) if text else None
    message = answer or "This page does not seem to say. Open the page that does, and ask again."
    return Step(question, answer is not None, CODE, time.monotonic() - started, message, reasoning=reasoning), answer
