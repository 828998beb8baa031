"""A language or vision model on an OpenAI-compatible server, and finding such servers on this computer."""

import base64
import json
import math
import os
import re
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from webhand.core.addresses import is_on_this_computer
from webhand.core.errors import SetupError, StepError, WebhandError
from webhand.core.i18n import tr
from webhand.core.interaction import StopSignal
from webhand.core.models import Prompt, Scores, Typed
from webhand.core.resources import resource_text
from webhand.core.schemas import Choice, Integer, Record, Schema
from webhand.core.steps import Exchange
from webhand.inference.server_http import BadRequestError, request_json

T = TypeVar("T")

NOT_PICKED = math.log(0.01)
USUAL_PORTS = {11434: "Ollama", 1234: "LM Studio", 8000: "vLLM", 8080: "llama-server"}
_ROOM_FOR_JSON = 128  # a schema leaves the model free to add white space
_SPECIAL_TOKEN_START = re.compile(r"<(?=[|｜]|/?s>|__media|\w+_of_turn>)|\[(?=/?INST\])")
_REASONING = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)
_ANSWER_START = re.compile(rb'.*(?<!\\)"answer"\s*:\s*(?=")', re.DOTALL)
_OLLAMA_CLOUD = re.compile(r"[:-]cloud$")
# Ollama reads the first; vLLM and llama-server read the second.
_NO_REASONING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
_LOGPROBS = {"logprobs": True, "top_logprobs": 20}
_LEAST_LEAD = 1e-3


class _Completion(NamedTuple):
    exchange: Exchange
    logprobs: Any


class ServerModel:
    def __init__(self, url: str, stop: StopSignal, *, sees: str) -> None:
        address, _, self._model = url.partition("#")
        self._base = re.sub(r"(/chat/completions)?/*$", "", address, count=1)
        self._stop, self._sees = stop, sees
        self._refused: set[str] = set()
        self.loaded = False
        self.host = re.sub(r"^\w+://(?:[^/]*@)?([^/?]*).*", r"\1", address)
        """With its port, and without credentials."""

    @property
    def name(self) -> str:
        return self._model or self.host

    @property
    def title(self) -> str:
        return f"{self._model.rpartition('/')[2] or 'Model'} at {self.host}"

    @property
    def remote(self) -> bool:
        """Whether what the model is asked leaves this computer."""
        return self._forwards or not is_on_this_computer(self._base)

    @property
    def notice(self) -> str:
        recipient = tr("Ollama's cloud, through {host}", host=self.host) if self._forwards else self.host
        if self._sees == "text from":
            return tr("Your instructions and text from the page are sent to {recipient}.", recipient=recipient)
        return tr("Your instructions and pictures of the page are sent to {recipient}.", recipient=recipient)

    @property
    def _forwards(self) -> bool:
        return is_on_this_computer(self._base) and bool(_OLLAMA_CLOUD.search(self._model))

    def start_loading(self) -> None:
        """A server loads its own models."""

    def load(self) -> None:
        """Check that the server answers, and learn its model's name unless the address gave one after a `#`."""
        if self.loaded:
            return
        listed = _chat_models(request_json(self._base, "models", None, self.host, self._stop))
        if not (self._model or listed):
            raise SetupError(tr("The server at {host} lists no model. Load one on it, and try again.", host=self.host))
        self._model = self._model or listed[0]
        self.loaded = True

    def close(self) -> None:
        self.loaded = False

    def choose(self, prompt: Prompt, text: str, options: Sequence[str]) -> Scores:
        """Servers give no likelihood for a prompt, so the model picks an option."""
        if not options:
            raise ValueError("There is nothing to choose from.")
        choice = Choice(tuple(dict.fromkeys(options)))
        answers = [_as_answer(option, choice) for option in choice.options]
        question = resource_text("prompts/server_choice.txt").format(
            question=_question(prompt, text), options="\n".join(answers)
        )
        longest = max(len(answer.encode()) for answer in answers)
        picked, completion = self._answer(prompt, question, choice, longest, _LOGPROBS)
        try:
            scores = _scores_against(picked, choice.options, completion.logprobs["content"])
        except (LookupError, TypeError, ValueError):  # LM Studio gives no token probabilities
            scores = {}
        values = (0.0 if option == picked else scores.get(option, NOT_PICKED) for option in options)
        return Scores(tuple(values), completion.exchange)

    def generate_typed(self, prompt: Prompt, text: str, schema: Schema[T], max_tokens: int) -> Typed[T]:
        value, completion = self._answer(prompt, _question(prompt, text), schema, max_tokens, {})
        return Typed(value, completion.exchange)

    def generate(self, prompt: Prompt, text: str, *, grammar: str | None = None, max_tokens: int = 64) -> Exchange:
        """Only llama-server keeps to a grammar. `generate_typed` works on any server."""
        messages = _messages(prompt, _question(prompt, text))
        if grammar:
            return self._complete(messages, {"max_tokens": max_tokens, "grammar": grammar}).exchange
        exchange = self._complete(messages, {"max_tokens": max_tokens}, may_be_cut=True).exchange
        if not prompt.labels:
            return exchange
        return replace(exchange, reply=exchange.reply.partition("\n")[0].removeprefix(f"{prompt.labels[1]}:").strip())

    def look(self, question: str, picture: bytes, largest: Mapping[str, int]) -> Exchange:
        numbers = Record(tuple((name, Integer(0, most)) for name, most in largest.items()))
        messages = [{"role": "user", "content": _escape_special(question)}]
        exchange = self._complete(messages, _held_to(numbers, 0), picture=picture).exchange
        self._validated(exchange.reply, numbers)
        return exchange

    def _answer(
        self, prompt: Prompt, question: str, schema: Schema[T], max_tokens: int, optional: Mapping[str, object]
    ) -> tuple[T, _Completion]:
        """A server's schema must be an object, so the value goes under `answer`."""
        wrapped = Record((("answer", schema),))
        examples = tuple((text, _as_answer(answer, schema)) for text, answer in prompt.examples)
        messages = _messages(replace(prompt, examples=examples), question)
        completion = self._complete(messages, _held_to(wrapped, max_tokens), optional)
        return self._validated(completion.exchange.reply, wrapped)["answer"], completion

    def _validated(self, reply: str, schema: Record) -> dict[str, Any]:
        try:
            return schema.parse(reply)
        except ValueError as error:
            raise self._failure(
                tr("gave no answer of the form needed"),
                tr("Use a server that supports JSON schemas, or another model."),
            ) from error

    def _complete(
        self,
        messages: list[dict[str, str]],
        fields: Mapping[str, object],
        optional: Mapping[str, object] | None = None,
        *,
        may_be_cut: bool = False,
        picture: bytes = b"",
    ) -> _Completion:
        self.load()
        began = time.monotonic()
        sent = [*messages[:-1], _with_picture(messages[-1], picture)] if picture else messages
        body = {"model": self._model, "messages": sent, "temperature": 0, **fields}
        answer = self._post(body, {**_NO_REASONING, **(optional or {})})
        try:
            choice = answer["choices"][0]
            reply, tokens = self._reply(choice, may_be_cut=may_be_cut), _new_tokens(answer)
        except (LookupError, TypeError, AttributeError) as error:
            raise self._failure(
                tr("sent a reply in an unknown form"), tr("Check that it is OpenAI-compatible.")
            ) from error
        shown = "\n\n".join(f"{message['role']}: {message['content']}" for message in messages)
        return _Completion(Exchange(shown, reply, tokens, time.monotonic() - began), choice.get("logprobs"))

    def _post(self, body: Mapping[str, object], optional: Mapping[str, object]) -> Any:
        """After a refusal, the optional fields that it names are left out, or else all of them. That is remembered."""
        refused = set(self._refused)
        while True:
            extra = {name: value for name, value in optional.items() if name not in refused}
            try:
                answer = request_json(self._base, "chat/completions", {**body, **extra}, self.host, self._stop)
            except BadRequestError as error:
                if not extra:
                    raise
                refused |= {name for name in extra if name.removeprefix("top_") in str(error)} or extra.keys()
            else:
                self._refused = refused
                return answer

    def _reply(self, choice: Any, *, may_be_cut: bool) -> str:
        message, reason = choice["message"], choice.get("finish_reason")
        if message.get("refusal") or reason == "content_filter":
            raise self._failure(tr("refused to answer"), tr("Reword the instruction, or choose another model."))
        reply = _REASONING.sub("", message["content"] or "").strip()
        if reason == "length" and not (may_be_cut and reply):
            raise self._failure(
                tr("was cut off before it finished"), tr("Shorten the instruction, or turn its reasoning off.")
            )
        return reply

    def _failure(self, what: str, next_move: str) -> StepError:
        return StepError(tr("The model at {host} {what}. {next_move}", host=self.host, what=what, next_move=next_move))


class FoundModel(NamedTuple):
    server: str
    """The program that usually has that port, or else the host."""
    name: str
    url: str


def find_local_models() -> list[FoundModel]:
    """The models of the servers on this computer, at the ports in WEBHAND_SERVER_PORTS or else the usual ones."""
    chosen = os.environ.get("WEBHAND_SERVER_PORTS")
    ports = USUAL_PORTS if chosen is None else map(int, re.findall(r"\d+", chosen))
    with ThreadPoolExecutor(len(USUAL_PORTS)) as pool:
        return [model for models in pool.map(_models_at, ports) for model in models]


def _models_at(port: int) -> list[FoundModel]:
    host = f"127.0.0.1:{port}"
    try:
        names = _chat_models(request_json(f"http://{host}", "models", None, host, StopSignal(), probing=True))
    except WebhandError:
        return []
    server = USUAL_PORTS.get(port, host)
    return [FoundModel(server, name, f"http://{host}/v1#{name}") for name in names if not _OLLAMA_CLOUD.search(name)]


def _chat_models(listing: Any) -> list[str]:
    """Those that run on the server itself come first. Ollama and LM Studio list their embedders too."""
    try:
        names = [str(model["id"]) for model in listing["data"]]
    except (LookupError, TypeError):
        return []
    chatting = (name for name in names if "embed" not in name.lower())
    return sorted(chatting, key=lambda name: bool(_OLLAMA_CLOUD.search(name)))


def _scores_against(picked: str, options: Sequence[str], tokens: Sequence[Any]) -> dict[str, float]:
    """Each other option's log-probability less the pick's, at the token where their spellings part.

    An option that is not among the server's likeliest tokens there counts as the least of those.
    """
    reply = b"".join(map(_token_bytes, tokens))
    if not (start := _ANSWER_START.match(reply)):
        return {}
    scores = {}
    for option in set(options) - {picked}:
        rest = start[0] + json.dumps(option, ensure_ascii=False).encode(errors="replace")
        for token in tokens:
            if not _continues(token, rest):
                rivals = token["top_logprobs"]
                unlisted = min(token["logprob"] + NOT_PICKED, min(rival["logprob"] for rival in rivals))
                best = max((rival["logprob"] for rival in rivals if _continues(rival, rest)), default=unlisted)
                scores[option] = min(best - token["logprob"], -_LEAST_LEAD)
                break
            rest = rest[len(_token_bytes(token)) :]
    return scores


def _continues(token: Any, rest: bytes) -> bool:
    piece = _token_bytes(token)
    return bool(piece) and (rest.startswith(piece) or piece.startswith(rest))


def _token_bytes(token: Any) -> bytes:
    return bytes(token.get("bytes") or token["token"].encode(errors="replace"))


def _question(prompt: Prompt, text: str) -> str:
    return f"{prompt.labels[0]}: {text}" if prompt.labels else text


def _as_answer(answer: str, schema: Schema[Any]) -> str:
    return f'{{"answer": {json.dumps(answer, ensure_ascii=False) if schema.is_text else answer}}}'


def _messages(prompt: Prompt, question: str) -> list[dict[str, str]]:
    turns = [("system", prompt.task)]
    for text, answer in (*prompt.examples, *prompt.recalled):
        turns += [("user", _question(prompt, text)), ("assistant", answer)]
    return [{"role": role, "content": _escape_special(content)} for role, content in [*turns, ("user", question)]]


def _escape_special(text: str) -> str:
    """Servers read the common models' turn markers wherever they stand, so a zero-width space breaks those in ours."""
    return _SPECIAL_TOKEN_START.sub("\\g<0>\u200b", text)


def _with_picture(message: dict[str, str], picture: bytes) -> dict[str, object]:
    image = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{base64.b64encode(picture).decode()}"}}
    return {**message, "content": [image, {"type": "text", "text": message["content"]}]}


def _held_to(schema: Record, max_tokens: int) -> dict[str, object]:
    named = {"name": "answer", "strict": True, "schema": schema.json_schema()}
    return {"max_tokens": max_tokens + _ROOM_FOR_JSON, "response_format": {"type": "json_schema", "json_schema": named}}


def _new_tokens(answer: Any) -> int:
    usage = answer.get("usage") or {}
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
    return int(usage.get("prompt_tokens", 0) - cached)
