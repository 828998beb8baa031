"""The model's Selenium for an instruction, from the HTML around the likeliest controls."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from selenium.common.exceptions import InvalidSelectorException

from webhand.browser.page import Page
from webhand.core.actions import Action, GoTo, NewTab, Upload
from webhand.core.calls import list_calls
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.models import LanguageModel
from webhand.core.prompts import load_prompt
from webhand.core.resources import resource_text
from webhand.core.steps import Reasoning
from webhand.core.targets import Target
from webhand.grounding.candidates import Recent, candidates_of
from webhand.grounding.grounder import Grounder
from webhand.grounding.retriever import Match, Retriever
from webhand.instructions.code_mode.parser import CodeParser, extract_code
from webhand.instructions.understanding.interpreter import intent_of
from webhand.instructions.understanding.reader import Clause
from webhand.text.instructions import plain

CHUNKS = 5
CHUNK_CHARACTERS = 1500
LONGEST_REPLY = 200


class CodeWriter:
    def __init__(
        self,
        model: LanguageModel,
        retriever: Retriever,
        prompt_template: str | None = None,
        extractor: Callable[[str], str] | None = None,
    ) -> None:
        self._model = model
        self._grounder = Grounder(retriever, None)
        self._template = prompt_template or resource_text("prompts/code-template.txt")
        self._extractor = extractor or extract_code

    def actions(self, instruction: str, page: Page, reasoning: Reasoning) -> Iterator[Action]:
        written = self.write(instruction, self.retrieve(instruction, page), page, reasoning)
        if (first := next(written, None)) is None:
            raise StepError(tr("The model's code holds no action. Reword the step, or turn code mode off."))
        yield first
        yield from written

    def retrieve(self, instruction: str, page: Page) -> Sequence[Match]:
        said, candidates = plain(instruction), candidates_of(page.observe().elements)
        intent, recent, reasoning = intent_of(Clause(said)), Recent(), Reasoning()
        named = self._grounder.by_name(intent, candidates, recent, reasoning)
        return (named or self._grounder.by_meaning(said, intent, candidates, recent, reasoning)).retrieved

    def write(self, instruction: str, matches: Sequence[Match], page: Page, reasoning: Reasoning) -> Iterator[Action]:
        handles = (page.handle(match.candidate.element) for match in matches[:CHUNKS])
        chunks = dict.fromkeys(page.call("chunks", "htmlAround", handle, CHUNK_CHARACTERS) for handle in handles)
        fields = {"html": "\n\n".join(chunks), "instruction": instruction, "actions": list_calls()}
        question = re.sub(r"\{(html|instruction|actions)\}", lambda name: fields[name[1]], self._template)
        exchange = self._model.generate(load_prompt("code"), question, max_tokens=LONGEST_REPLY)
        reasoning.exchanges.append(exchange)
        reasoning.summary = tr("The model wrote Selenium code for it.")
        for action in CodeParser(partial(_find, page)).actions(self._extractor(exchange.reply)):
            # The model has read the page, so an address or a file that the person never gave may be the page's idea.
            opened = action.value if isinstance(action, GoTo | NewTab | Upload) else None
            if opened and _bare(str(opened)) not in map(_bare, instruction.split()):
                raise StepError(tr("The model wanted an address or a file that you did not give. Reword the step."))
            yield action


def _bare(address: str) -> str:
    return re.sub(r"^https?://", "", address.strip("\"'“”,.")).rstrip("/")


def _find(page: Page, strategy: str, selector: str) -> Target:
    page.driver.switch_to.default_content()
    try:
        found = page.driver.find_elements(strategy, selector)
    except InvalidSelectorException:
        found = []
    if not found:
        raise StepError(tr("The model's code points at nothing on this page. Reword the step, or turn code mode off."))
    return page.target(page.inspect(found[0]))
