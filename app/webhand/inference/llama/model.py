"""A GGUF file, loaded: its weights and its vocabulary."""

import ctypes
import os
import re
from functools import cached_property
from pathlib import Path

import llama_cpp as llama

from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.inference.files import SMALLER_MODEL, damaged
from webhand.inference.llama.chat_template import ChatTemplate

_ERROR_LEVEL = 4
_SPECIAL = llama.LLAMA_TOKEN_ATTR_CONTROL | llama.LLAMA_TOKEN_ATTR_USER_DEFINED | llama.LLAMA_TOKEN_ATTR_UNKNOWN
_BYTE_TOKENS_WITHIN = 2048
# Printable ASCII, and the bytes of UTF-8 up to the first plane of emoji.
_TEXT_BYTES = {0x0A, *range(0x20, 0x7F), *range(0x80, 0xC0), *range(0xC2, 0xF1)}
_NO_DEVICES = (ctypes.c_void_p * 1)()
_errors: list[str] = []


@llama.llama_log_callback  # type: ignore[untyped-decorator]
def keep_errors(level: int, text: bytes, _: object) -> None:
    if level == _ERROR_LEVEL:
        _errors.append(text.decode(errors="replace"))


class Model:
    def __init__(self, path: Path, *, gpu: bool = True) -> None:
        self.handle = _load(path, gpu=gpu)
        vocabulary = llama.llama_model_get_vocab(self.handle)
        assert vocabulary
        self.vocabulary = vocabulary
        self.vocabulary_size = llama.llama_vocab_n_tokens(vocabulary)
        self.longest_context = llama.llama_model_n_ctx_train(self.handle)
        self.recurrent = llama.llama_model_is_recurrent(self.handle) or llama.llama_model_is_hybrid(self.handle)
        self.bos, self.eos = llama.llama_vocab_bos(vocabulary), llama.llama_vocab_eos(vocabulary)
        source = (llama.llama_model_chat_template(self.handle, None) or b"").decode(errors="replace")
        if not source and len(self._tokenize(b"<|im_start|>", special=True)) == 1:
            source = "chatml"
        self.template = ChatTemplate(source, self.piece(self.bos).decode(), self.piece(self.eos).decode())
        self._special_start = self._special_token_pattern()

    def escape_special(self, text: str) -> str:
        """The text with a zero-width space inside whatever spells a special token, so that it stays text."""
        return self._special_start.sub("\\g<0>\u200b", text)

    def tokenize(self, text: str) -> list[int]:
        """Special tokens are read as such: all but the chat template must be escaped first."""
        tokens = self._tokenize(text.encode(errors="replace"), special=True)
        lacks_bos = llama.llama_vocab_get_add_bos(self.vocabulary) and tokens[:1] != [self.bos]
        return [self.bos, *tokens] if lacks_bos else tokens

    def split(self, data: bytes) -> list[int]:
        """Tokens that spell exactly this part of a text, or none. Some tokenizers put a space before a text's start."""
        try:
            data.decode()
        except UnicodeDecodeError as error:
            data = data[: error.start]
        for before in (b"", b"\n"):
            tokens = self._tokenize(before + data, special=False)[len(self._tokenize(before, special=False)) :]
            if b"".join(map(self.piece, tokens)) == data:
                return tokens
        return []

    @cached_property
    def end_of_turn(self) -> int:
        """The token with which the chat template ends an answer."""
        following = self._tokenize(self.template.after_answer().encode(errors="replace"), special=True)
        usual = (llama.llama_vocab_eot(self.vocabulary), self.eos)
        return next((token for token in (*following[:3], *usual) if token >= 0 and self.ends_answer(token)), self.eos)

    @cached_property
    def byte_tokens(self) -> dict[int, int]:
        """The token that spells each single byte. Empty if the vocabulary cannot spell all text that way."""
        pieces = ((self.piece(token), token) for token in range(min(self.vocabulary_size, _BYTE_TOKENS_WITHIN)))
        found = {piece[0]: token for piece, token in pieces if len(piece) == 1}
        return found if found.keys() >= _TEXT_BYTES else {}

    def piece(self, token: int) -> bytes:
        if token < 0:  # the model has no such token
            return b""
        size = -llama.llama_token_to_piece(self.vocabulary, token, b"", 0, 0, True)
        buffer = ctypes.create_string_buffer(size)
        llama.llama_token_to_piece(self.vocabulary, token, buffer, size, 0, True)
        return buffer.raw

    def ends_answer(self, token: int) -> bool:
        return bool(llama.llama_vocab_is_eog(self.vocabulary, token))

    def _tokenize(self, data: bytes, *, special: bool) -> list[int]:
        buffer = (llama.llama_token * (len(data) + 4))()
        count = llama.llama_tokenize(self.vocabulary, data, len(data), buffer, len(buffer), False, special)
        tokens: list[int] = buffer[:count]
        return tokens

    def _special_token_pattern(self) -> re.Pattern[str]:
        tokens = (t for t in range(self.vocabulary_size) if llama.llama_vocab_get_attr(self.vocabulary, t) & _SPECIAL)
        texts = (llama.llama_vocab_get_text(self.vocabulary, token).decode(errors="replace") for token in tokens)
        spellings = "|".join(re.escape(text) for text in texts if len(text.strip()) > 1)
        return re.compile(f"(?={spellings or '(?!)'}).", re.DOTALL)


def _load(path: Path, *, gpu: bool) -> llama.llama_model_p:
    llama.llama_log_set(keep_errors, ctypes.c_void_p())
    llama.llama_backend_init()
    settings = llama.llama_model_default_params()
    settings.load_mode = llama.LLAMA_LOAD_MODE_MMAP
    # Some compilers, GCC 12 among them, make AMX code that crashes. It runs only on weights in an extra buffer.
    settings.use_extra_bufts = b"AMX_INT8 = 1" not in llama.llama_print_system_info()
    settings.n_gpu_layers = -1 if gpu else 0
    if not gpu:
        settings.devices = ctypes.addressof(_NO_DEVICES)  # otherwise large batches still go to the GPU
    _errors.clear()
    handle: llama.llama_model_p | None = llama.llama_model_load_from_file(os.fsencode(path), settings)
    if not handle:
        raise _explain_failure(path, "".join(_errors))
    return handle


def _explain_failure(path: Path, log: str) -> SetupError:
    if re.search(r"(failed|unable) to allocate|cannot allocate|out of memory|bad_alloc", log, re.IGNORECASE):
        return SetupError(
            tr(
                "There is too little free memory for {name}. {smaller_model}",
                name=path.name,
                smaller_model=tr(SMALLER_MODEL),
            )
        )
    if re.search(r"unknown (model architecture|pre-tokenizer)|unsupported model architecture|main model", log):
        return SetupError(
            tr("{name} is not a kind of language model that webhand can run. Choose another model.", name=path.name)
        )
    return damaged(path)
