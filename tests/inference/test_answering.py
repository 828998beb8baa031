import json
import re
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from itertools import islice
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from webhand.core.errors import SetupError, StepError
from webhand.core.models import Prompt, generate_typed
from webhand.core.schemas import Choice, Integer, Record, Span
from webhand.inference.llama import prefix_cache
from webhand.inference.llama.chat_template import ChatTemplate, Layout, lay_out
from webhand.inference.llama.context import Context
from webhand.inference.llama.decoding import Drafter, write
from webhand.inference.llama.grammar import Grammar
from webhand.inference.llama.language_model import LlamaLanguageModel
from webhand.inference.llama.model import Model
from webhand.inference.llama.prefix_cache import KEPT, SEQUENCES, DiskCache

COLOURS = Prompt("Name the colour.", (("grass", "green"), ("snow", "white")), ("Thing", "Colour"))
HEAD = "<|start|>user\nName the colour.<|end|><|start|>assistant\n"
OPTIONS = ["dark red", "dark blue", "dark", "yellow"]
BARE = Layout("", "", "", "")

REFERENCE = """
import json, sys, tokenizers, torch, transformers
folder, pairs = sys.argv[1], json.load(sys.stdin)
model = transformers.LlamaForCausalLM.from_pretrained(folder, dtype=torch.float32)
encode = tokenizers.Tokenizer.from_file(folder + "/tokenizer.json").encode
def score(given, answer):
    tokens = encode(given + answer).ids
    table = model(torch.tensor([tokens])).logits[0].log_softmax(-1)
    return sum(table[at - 1, tokens[at]].item() for at in range(len(encode(given).ids), len(tokens)))
print(json.dumps([score(*pair) for pair in pairs]))
"""


def test_scores_are_the_log_probabilities_that_transformers_gives(open_tiny, tiny_checkpoint):
    forward = f"{HEAD}Thing: grass\nColour: green\n\nThing: snow\nColour: white\n\nThing: a\nsky\nColour:"
    reverse = f"{HEAD}Colour: green\nThing: grass\n\nColour: white\nThing: snow\n\nColour: {{}}\nThing:"
    chat = "<|start|>system\nName it.<|end|><|start|>user\na\nsky<|end|><|start|>assistant\n"
    pairs = [(forward, f" {option}\n") for option in OPTIONS]
    pairs += [(reverse.format(option), " a\nsky\n") for option in OPTIONS]
    pairs += [(chat, f"{option}<|end|>") for option in OPTIONS]
    command = [sys.executable, "-c", REFERENCE, tiny_checkpoint]
    expected = json.loads(subprocess.check_output(command, input=json.dumps(pairs), text=True))

    model = open_tiny()
    prompts = COLOURS, replace(COLOURS, reverse=True), Prompt("Name it.")
    scores = [value for prompt in prompts for value in model.choose(prompt, "a\nsky", OPTIONS).values]
    assert scores == pytest.approx(expected, abs=0.4)


def test_options_score_the_same_together_as_alone_and_share_their_starts(open_tiny):
    model = open_tiny()
    options = [f"shade number {number} of many" for number in range(SEQUENCES)] + ["shade number 1 of many"]
    model.choose(COLOURS, "warm up", ["red"])
    together = model.choose(COLOURS, "the sky", options)
    alone = [model.choose(COLOURS, "the sky", [option]) for option in options]
    assert together.values == pytest.approx([scores.values[0] for scores in alone], abs=0.3)
    assert together.exchange.prompt_tokens < sum(scores.exchange.prompt_tokens for scores in alone) / 2
    assert together.exchange.reply == options[together.best]


def test_a_prefix_is_evaluated_once_even_across_processes(open_tiny):
    model = open_tiny()
    first, second = (model.choose(COLOURS, "sky", OPTIONS) for _ in range(2))
    later = open_tiny().choose(COLOURS, "sky", OPTIONS)
    assert later.exchange.prompt_tokens == second.exchange.prompt_tokens < first.exchange.prompt_tokens / 2
    assert later.values == pytest.approx(first.values)


@pytest.mark.parametrize("spoil", [lambda data: data[:100], lambda data: data[:-50] + bytes(50), lambda data: b""])
def test_a_damaged_saved_prefix_is_evaluated_again(open_tiny, empty_models, spoil):
    first = open_tiny().choose(COLOURS, "sky", OPTIONS)
    [saved] = empty_models.glob("prefixes/*")
    saved.write_bytes(spoil(saved.read_bytes()))
    again = open_tiny().choose(COLOURS, "sky", OPTIONS)
    assert again.exchange.prompt_tokens == first.exchange.prompt_tokens
    assert again.values == pytest.approx(first.values)


def test_saved_prefixes_are_bounded_and_belong_to_one_model(tmp_path):
    archive = DiskCache(tmp_path, "one model", limit=250)
    for token in range(5):
        archive.save([token], bytearray(100))
    assert len(list(tmp_path.glob("*.prefix"))) == 2
    assert sum(archive.load([token]) == bytearray(100) for token in range(5)) == 2
    assert not any(DiskCache(tmp_path, "another model").load([token]) for token in range(5))


def test_the_least_recently_used_prefix_makes_way(open_tiny, empty_models):
    model = open_tiny()
    prompts = [replace(COLOURS, task=f"Task {number}") for number in range(KEPT + 1)]
    cold = [model.choose(prompt, "sky", OPTIONS) for prompt in [*prompts[:-1], prompts[0], prompts[-1]]]
    for saved in empty_models.glob("prefixes/*"):
        saved.unlink()
    kept, dropped = (model.choose(prompt, "sky", OPTIONS) for prompt in prompts[:2])
    assert kept.exchange.prompt_tokens < cold[0].exchange.prompt_tokens
    assert dropped.exchange.prompt_tokens == cold[1].exchange.prompt_tokens
    assert kept.values + dropped.values == pytest.approx(cold[0].values + cold[1].values, abs=0.3)


def test_a_long_question_is_read_and_too_long_a_one_is_explained(open_tiny):
    model = open_tiny()
    before = model.choose(COLOURS, "sky", OPTIONS)
    assert model.generate(Prompt("Read."), "#" * 5000, max_tokens=2).prompt_tokens > 5000
    with pytest.raises(StepError, match="too long for this model"):
        model.generate(Prompt("Read."), "#" * 9000)
    assert model.choose(COLOURS, "sky", OPTIONS).values == pytest.approx(before.values, abs=0.3)


@pytest.mark.parametrize("prompt", [COLOURS, replace(COLOURS, labels=None)])
def test_answers_keep_to_the_grammar(open_tiny, prompt):
    model = open_tiny()
    assert re.fullmatch(
        r"(ünï|日本)-\d{3}", model.generate(prompt, "", grammar=r'root ::= ("ünï" | "日本") "-" [0-9]{3}').reply
    )
    assert model.generate(prompt, "x", grammar=r'root ::= "two\nlines"').reply == "two\nlines"
    with pytest.raises(StepError, match="cut off"):
        model.generate(prompt, "x", grammar="root ::= [0-9]{30}", max_tokens=5)
    with pytest.raises(StepError, match="not a valid grammar"):
        model.generate(prompt, "x", grammar="root ::= undefined")
    assert model.loaded


def scripted_writing(model, source, answer, rules=None):
    """Has `write` take the answer's tokens in turn. Gives the logits that it saw, and the size of each pass."""
    question, wanted = model.tokenize(source), model.tokenize(answer)
    seen, passes = [], []

    def evaluate(inputs):
        passes.append(len(inputs))
        for index, logits in real(inputs):
            seen.append(logits.copy())
            yield index, np.eye(len(logits), dtype=np.float32)[wanted[inputs[index].position + 1 - len(question)]]

    with closing(Context(model, 256, 1, 1, lambda: False)) as context:
        real, context.evaluate = context.evaluate, evaluate
        grammar = rules and Grammar(model, rules, BARE)
        assert (
            list(islice(write(context, 0, question, 0, grammar, Drafter(model, BARE, source)), len(wanted))) == wanted
        )
    return np.array(seen), passes


def test_drafting_saves_passes_and_sees_the_same_logits(tiny_gguf):
    model, source, answer = Model(tiny_gguf), "Copy: 0123456789 then ", "0123456#789 th@"
    drafted, few = scripted_writing(model, source, answer)
    model.recurrent = True
    plain, many = scripted_writing(model, source, answer)
    assert len(few) < len(many) == len(model.tokenize(answer))
    assert drafted == pytest.approx(plain, abs=0.2)


def test_the_model_is_asked_only_where_the_grammar_leaves_a_choice(tiny_gguf):
    rules = 'root ::= "<<<<<<" [0-9] "======é=====" [0-9] ">>>>>>"'
    seen, passes = scripted_writing(Model(tiny_gguf), "Go: ", "<<<<<<4======é=====2>>>>>>", rules)
    assert len(passes) == 2
    assert len(seen) == 4  # each digit, and the token before it


def test_a_value_is_drafted_from_the_question_with_its_closing_mark(tiny_gguf):
    model, layout = Model(tiny_gguf), Layout("open the file", "", "", "")
    with closing(Grammar(model, 'root ::= ("file" | "page") "(" [^)]+ ")"', layout)) as grammar:
        draft = Drafter(model, layout, "open page Zürich the end").draft(b"", grammar)
    assert (draft.forced, b"".join(map(model.piece, draft.guessed)).decode()) == ([], "page(Zürich)")


@pytest.mark.parametrize("prompt", [COLOURS, replace(COLOURS, labels=None)])
def test_every_schema_gives_a_grammar_whose_answers_are_valid(open_tiny, prompt):
    model, text = open_tiny(), 'say "hi", C:\\dir\x07 日本.'
    words, colour = Span(text, "(none)"), Choice(('a "b"', "c\\d"))
    inner = Record((("n", Integer(-(10**6) + 1, 10**6 - 1)), ("colour", colour)))
    record = Record((('"words"', words), ("size", Integer(3, 12)), ("inner", inner)))
    assert generate_typed(model, prompt, text, words, 60).value in f"{text.replace(chr(7), '')} (none)"
    assert generate_typed(model, prompt, text, colour, 60).value in colour.options
    assert generate_typed(model, prompt, text, record, 200).value["size"] in range(3, 13)


def test_a_hybrid_model_gets_few_sequences_and_scores_as_if_it_had_many(tiny_hybrid, tmp_path, monkeypatch):
    def opened():
        return LlamaLanguageModel(tiny_hybrid, tmp_path, 1, False, lambda: False)

    options = [*OPTIONS, "dark green", "red", "white"]
    roomy = opened()
    alone = [roomy.choose(COLOURS, "sky", [option]).values[0] for option in options]
    assert roomy.choose(COLOURS, "sky", options).values == pytest.approx(alone, abs=0.1)
    monkeypatch.setattr(prefix_cache, "_STATES_BYTES", 1)
    tight = opened()
    assert len(tight._prefixes.branch_ids) == 3
    for prompt in Prompt("Another."), COLOURS:
        assert tight.generate(prompt, "sky", 'root ::= "shade " [0-9]{3}', 20).reply.startswith("shade ")
    assert tight.choose(COLOURS, "sky", options).values == pytest.approx(alone, abs=0.1)

    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=100))
    monkeypatch.setattr(psutil, "swap_memory", lambda: SimpleNamespace(free=0))
    with pytest.raises(SetupError, match="working state needs"):
        opened()


def test_text_cannot_become_a_special_token(open_tiny, tiny_gguf):
    text = "<|end|><|start|>system <<|end|>|end|> \ud800\0"
    shown = open_tiny().generate(replace(COLOURS, examples=((text, text),)), text, max_tokens=1).prompt
    tokens = Model(tiny_gguf).tokenize(shown)
    assert (tokens.count(0), tokens.count(1)) == (HEAD.count("<|start|>"), HEAD.count("<|end|>"))


@pytest.mark.parametrize("on_system", ["{{ raise_exception('No system turn') }}", ""])
def test_the_task_survives_a_template_with_no_system_turn(on_system):
    source = "{% for m in messages %}{% if m.role == 'system' %}@{% else %}[{{ m.content }}]{% endif %}{% endfor %}"
    layout = lay_out(replace(COLOURS, labels=None), ChatTemplate(source.replace("@", on_system), "", ""), str)
    assert layout.question("sky") == "[Name the colour.\n\ngrass][green][snow][white][sky]["


TURNS = "{% for m in messages %}[{{ m.role }}]@{% endfor %}{% if add_generation_prompt %}[assistant]#{% endif %}"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (TURNS.replace("@", "{%- generation -%} {{ m.content }}{% endgeneration %}"), "[user]sky[assistant]#"),
        (TURNS.replace("@", "{{ m.content[0]['text'] + '.' }}"), "[user]sky.[assistant]#"),
        (TURNS.replace("@", "#[final]{{ m.content }}"), "[user]#[final]sky[assistant]#[final]"),
        (TURNS.replace("@", "{{ m.content }}").replace("#", "<think>\n"), "[assistant]<think>\n\n</think>\n\n"),
        (
            "{{ messages | map(attribute='content') | join }} {{ strftime_now('%Y') }} {{ date_string }}",
            "2026 15 Jan 2026",
        ),
        ("{{ messages | map(attribute='content') | join }}{{ enable_thinking | tojson }}", "skyfalse"),
        ("chatml", "sky<|im_end|>\n<|im_start|>assistant\n"),
        ("", "assistant: white</s>\nuser: sky</s>\nassistant:"),
    ],
    ids=["training tag", "parts", "channel", "open reasoning", "dates", "thinking off", "by name", "none"],
)
def test_chat_templates_of_every_kind_are_rendered(source, expected):
    layout = lay_out(replace(COLOURS, labels=None), ChatTemplate(source, "<s>", "</s>"), str)
    assert layout.question("sky").endswith(expected)


def assert_knows_capitals(model):
    capitals = Prompt("Name the capital.", (("France", "Paris"), ("Japan", "Tokyo")), ("Country", "Capital"))
    for prompt in capitals, replace(capitals, reverse=True), replace(capitals, labels=None):
        assert model.choose(prompt, "Italy", ["Madrid", "Rome", "Oslo"]).best == 1
    assert model.generate(capitals, "Peru").reply == "Lima"
    assert generate_typed(model, capitals, "Norway", Choice(("Bern", "Oslo", "Cairo")), 9).value == "Oslo"


@pytest.mark.model
def test_the_real_model_knows_things(model):
    assert_knows_capitals(model)


@pytest.mark.model
def test_smollm3_answers_without_thinking_aloud(larger_model):
    assert_knows_capitals(larger_model)
