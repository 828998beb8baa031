"""The two questions that a language model answers: which of these, and what comes next."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

import llama_cpp

from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.models import Prompt, Scores
from webhand.core.steps import Exchange
from webhand.inference.llama.chat_template import Layout, lay_out
from webhand.inference.llama.context import GROUP
from webhand.inference.llama.decoding import Drafter, write
from webhand.inference.llama.grammar import Grammar
from webhand.inference.llama.model import Model
from webhand.inference.llama.prefix_cache import KEPT, DiskCache, PrefixCache
from webhand.inference.llama.scoring import Row, Tree


class LlamaLanguageModel:
    def __init__(self, path: Path, cache_folder: Path, threads: int, gpu: bool, cancelled: Callable[[], bool]) -> None:
        self._model = model = Model(path, gpu=gpu)
        self._layout = lru_cache(4 * KEPT)(lambda prompt: lay_out(prompt, model.template, model.escape_special))
        identity = f"{llama_cpp.__version__} {path.resolve()} {path.stat().st_size} {path.stat().st_mtime_ns}"
        self._prefixes = PrefixCache(model, DiskCache(cache_folder, identity), threads, cancelled)
        if gpu and llama_cpp.llama_supports_gpu_offload():
            self.choose(Prompt("Answer."), "Well?", ["Yes"])  # a GPU can take a model and then fail to run it

    def prepare(self, prompt: Prompt) -> Exchange:
        """Evaluate the prompt's fixed start, unless it is cached."""
        began, layout = time.monotonic(), self._layout(prompt)
        prefix = self._prefix(layout, [self._model.tokenize(layout.question("text"))])
        with self._prefixes.branches(prefix, 0, 0) as (_, evaluated):
            return Exchange(layout.before, "", evaluated, time.monotonic() - began)

    def choose(self, prompt: Prompt, text: str, options: Sequence[str]) -> Scores:
        began = time.monotonic()
        layout = self._layout(prompt)
        pairs = [(option, text) if prompt.reverse else (text, option) for option in options]
        rows = [self._row(layout, given, answer) for given, answer in pairs]
        prefix = self._prefix(layout, [row.tokens[: row.scored_from] for row in rows])
        values: list[float] = []
        evaluated, branches = 0, self._prefixes.branch_ids
        for start in range(0, len(rows), len(branches)):
            batch = rows[start : start + len(branches)]
            tree = Tree(batch, len(prefix), branches)
            with self._prefixes.branches(prefix, len(batch), len(tree.inputs) + GROUP) as (context, prefix_tokens):
                values += tree.score(context)
            evaluated += prefix_tokens + len(tree.inputs)
        given, answer = pairs[values.index(max(values))]
        shown = layout.question(given) + (layout.lead + answer if prompt.reverse else "")
        reply = given if prompt.reverse else answer
        return Scores(tuple(values), Exchange(shown, reply, evaluated, time.monotonic() - began))

    def generate(self, prompt: Prompt, text: str, rules: str | None, max_tokens: int) -> Exchange:
        began = time.monotonic()
        layout = self._layout(replace(prompt, reverse=False))
        question = layout.question(self._model.escape_special(text))
        tokens = self._model.tokenize(question)
        prefix = self._prefix(self._layout(replace(prompt, reverse=False, recalled=())), [tokens])
        new = len(tokens) - len(prefix)
        with (
            closing(Grammar(self._model, rules, layout)) if rules else nullcontext() as grammar,
            self._prefixes.branches(prefix, 1, new + max_tokens + 2 * GROUP) as (context, prefix_tokens),
        ):
            drafter = Drafter(self._model, layout, text)
            written = write(context, self._prefixes.branch_ids[0], tokens, len(prefix), grammar, drafter)
            reply = self._reply(islice(written, max_tokens), grammar, layout)
        return Exchange(question, reply, prefix_tokens + new, time.monotonic() - began)

    def _reply(self, tokens: Iterable[int], grammar: Grammar | None, layout: Layout) -> str:
        written = b""
        for token in tokens:
            if self._model.ends_answer(token):
                break
            written += (piece := self._model.piece(token))
            if layout.end and b"\n" in piece and (grammar is None or grammar.satisfied):
                break
        else:
            if grammar and not grammar.satisfied:
                raise StepError(tr("The model's answer ran too long and was cut off. Shorten the instruction."))
        reply = written.decode(errors="replace").removeprefix(layout.lead)
        return reply.partition("\n")[0] if layout.end and not grammar else reply.rstrip("\n")

    def _row(self, layout: Layout, given: str, answer: str) -> Row:
        model = self._model
        question = layout.question(model.escape_special(given))
        tokens = model.tokenize(f"{question}{layout.lead}{model.escape_special(answer)}{layout.end}{layout.following}")
        surplus = len(layout.following.encode())
        while surplus and (size := len(model.piece(tokens[-1]))) <= surplus:
            surplus -= size
            tokens.pop()
        if not layout.end:
            tokens.append(model.end_of_turn)
        return Row(tokens, _shared_length(tokens, model.tokenize(question)))

    def _prefix(self, layout: Layout, questions: Sequence[list[int]]) -> list[int]:
        """The fixed start of the questions. A space at its end belongs to the word that follows."""
        fixed = self._model.tokenize(layout.before.rstrip(" "))
        return fixed[: min(_shared_length(fixed, question[:-1]) for question in questions)]


def _shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    differences = (index for index, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1])
    return next(differences, min(len(first), len(second)))
