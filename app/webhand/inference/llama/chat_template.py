"""Renders a prompt in the model's own chat template."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, NoReturn

import llama_cpp as llama
from jinja2 import Template, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.models import Prompt

_SLOT, _ANSWER = "\ue000slot\ue000", "\ue000answer\ue000"
# Today's date would invalidate every cached prefix at midnight.
_DATE = date(2026, 1, 15)
_PLAIN_TEMPLATE = "{% for m in messages %}{{ m.role }}: {{ m.content }}{{ eos_token }}\n{% endfor %}assistant:"
_TRAINING_TAG = re.compile(r"\{%(-?)\s*(?:end)?generation\s*(-?)%\}")
_OPEN_REASONING = re.compile(r"<((?:\w+:)?think)>\s*$")
_RENDER_ERRORS = (TemplateError, TypeError, ValueError, LookupError, AttributeError)


@dataclass(frozen=True, slots=True)
class Layout:
    """A question reads `before`, its text, `between`, `lead`, the answer and `end`."""

    before: str
    between: str
    lead: str
    end: str
    """Empty when the answer ends with the turn."""
    following: str = ""
    """What comes after an answer in the examples. It can change how the answer's end is split into tokens."""

    def question(self, text: str) -> str:
        return f"{self.before}{text}{self.between}"


class ChatTemplate:
    def __init__(self, source: str, bos: str, eos: str) -> None:
        self._source = _TRAINING_TAG.sub(r"{#\1 \2#}", source or _PLAIN_TEMPLATE)
        self._jinja = SandboxedEnvironment(  # the template comes from the model's file, so it is not trusted
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols", "jinja2.ext.do"]
        )
        self._jinja.filters["tojson"] = lambda value, **options: json.dumps(value, **{"ensure_ascii": False, **options})
        self._variables = {
            "bos_token": bos,
            "eos_token": eos,
            "enable_thinking": False,
            "raise_exception": _raise,
            "strftime_now": _DATE.strftime,
            "date_string": f"{_DATE:%d %b %Y}",
        }

    def render(self, task: str, turns: Sequence[str]) -> str:
        """The task, then turns that alternate from the user's, then all that precedes the assistant's next answer."""
        opening = self._render(task, turns, open_turn=True)
        with suppress(SetupError):
            # Some templates put more before an answer than their generation prompt, such as the name of a channel.
            before, slot, _ = self._render(task, [*turns, _ANSWER], open_turn=False).partition(_ANSWER)
            if slot and before.startswith(opening) and not _OPEN_REASONING.search(before):
                return before
        return _OPEN_REASONING.sub(r"<\1>\n\n</\1>\n\n", opening)

    def after_answer(self) -> str:
        """The text that follows an answer, which starts with the end of the assistant's turn."""
        return self._render("Task", ["Question", _ANSWER, "Question"], open_turn=True).partition(_ANSWER)[2]

    def _render(self, task: str, turns: Sequence[str], *, open_turn: bool) -> str:
        asks = len(turns) > (not open_turn)
        # Some templates refuse a system turn, and others drop it.
        attempts = [_messages([f"{task}\n\n{turns[0]}", *turns[1:]] if asks else [task, *turns])]
        if asks:
            attempts.insert(0, [{"role": "system", "content": task}, *_messages(turns)])
        cause: object = tr("it leaves out the question")
        for render in (self._with_text, self._with_parts, self._built_in):
            for messages in attempts:
                try:
                    text = render(messages, open_turn)
                except _RENDER_ERRORS as error:
                    cause = error
                    continue
                if task.strip() in text and (not turns or turns[-1].strip() in text):
                    return text
        raise SetupError(tr("This model's chat template does not work ({cause}). Choose another model.", cause=cause))

    @cached_property
    def _template(self) -> Template:
        return self._jinja.from_string(self._source)

    def _with_text(self, messages: Sequence[dict[str, Any]], open_turn: bool) -> str:
        copies = [*map(dict, messages)]  # a template may change them
        return self._template.render(messages=copies, add_generation_prompt=open_turn, **self._variables)

    def _with_parts(self, messages: Sequence[dict[str, Any]], open_turn: bool) -> str:
        """Multimodal templates may take content only as a list of typed parts."""
        parts = [each | {"content": [{"type": "text", "text": each["content"]}]} for each in messages]
        return self._with_text(parts, open_turn)

    def _built_in(self, messages: Sequence[dict[str, Any]], open_turn: bool) -> str:
        """llama.cpp's own formats, which it recognises by name, such as `chatml`, or by a template's markers."""
        pairs = [(each["role"].encode(), each["content"].encode(errors="replace")) for each in messages]
        chat = (llama.llama_chat_message * len(pairs))(*(llama.llama_chat_message(*pair) for pair in pairs))
        source = self._source.encode()
        size = llama.llama_chat_apply_template(source, chat, len(pairs), open_turn, b"", 0)
        text = bytes(max(size, 0) + 1)
        llama.llama_chat_apply_template(source, chat, len(pairs), open_turn, text, len(text))
        return text[:-1].decode(errors="replace")


def lay_out(prompt: Prompt, template: ChatTemplate, escape: Callable[[str], str]) -> Layout:
    order = -1 if prompt.reverse else 1
    task = escape(prompt.task)
    examples = [(escape(text), escape(answer))[::order] for text, answer in (*prompt.examples, *prompt.recalled)]
    if not prompt.labels:
        turns = [turn for example in examples for turn in example]
        before, _, between = template.render(task, [*turns, _SLOT]).rpartition(_SLOT)
        return Layout(before, between.rstrip(" "), lead=" " if between.endswith((":", " ")) else "", end="")
    first, second = map(escape, prompt.labels[::order])
    lines = "".join(f"{first}: {given}\n{second}: {answer}\n\n" for given, answer in examples)
    before = f"{template.render(task, [])}{lines}{first}: "
    return Layout(before, f"\n{second}:", lead=" ", end="\n", following=f"\n{first}:")


def _messages(turns: Sequence[str]) -> list[dict[str, Any]]:
    return [
        {"role": "assistant", "content": turn, "reasoning_content": ""}
        if index % 2
        else {"role": "user", "content": turn}
        for index, turn in enumerate(turns)
    ]


def _raise(message: str) -> NoReturn:
    raise TemplateError(message)
