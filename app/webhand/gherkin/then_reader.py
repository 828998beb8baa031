"""The model's reading of a Then that has no literal form, in any language that it knows."""

import re

from webhand.core.errors import SetupError
from webhand.core.models import LanguageModel
from webhand.core.prompts import load_prompt
from webhand.core.steps import Reasoning
from webhand.instructions.understanding.calls import read_call
from webhand.text.instructions import quotations

RELATIONS = {
    "equals": "is",
    "differs": "is not",
    "contains": "contains",
    "below": "is below",
    "above": "is above",
    "at_most": "is at most",
    "at_least": "is at least",
}
LITERAL_FORMS = {
    "see": "I see {}",
    "not_see": "I do not see {}",
    "checked": "{} is checked",
    "unchecked": "{} is unchecked",
    "empty": "{} is empty",
    "address": "the page URL contains {}",
    "title": "the page title is {}",
    **{name: f"{{}} {words} {{}}" for name, words in RELATIONS.items()},
    "other": "",
}
SIGNATURES = {name: ("said",) * form.count("{}") for name, form in LITERAL_FORMS.items()}


def literal_form(text: str, model: LanguageModel) -> str:
    """The Then in the words that the parser takes. Empty if the reading leaves something out, or there is no model."""
    try:
        call = read_call(model, load_prompt("then"), text, SIGNATURES, Reasoning())
    except SetupError:
        return ""
    quoted = quotations(text)
    # Words that were never the page's own would be absent from any page.
    if not set(quoted) <= set(call.arguments) or (call.name == "not_see" and not quoted):
        return ""
    is_amount = call.name in RELATIONS and call.arguments[1] not in quoted and re.match(r"\W{0,2}\d", call.arguments[1])
    written = [f"“{argument}”" for argument in call.arguments]
    return LITERAL_FORMS[call.name].format(*([written[0], call.arguments[1]] if is_amount else written))
