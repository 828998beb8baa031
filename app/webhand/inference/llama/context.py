"""llama.cpp's working memory: numbered sequences of evaluated tokens, which can share their starts."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import llama_cpp as llama
import numpy as np
from numpy.typing import NDArray

from webhand.core.errors import SetupError, StepError, StoppedError
from webhand.core.i18n import tr
from webhand.inference.files import SMALLER_MODEL
from webhand.inference.hardware import FreeCores
from webhand.inference.llama.model import Model

BATCH = 512
GROUP = 4
"""On a CPU, llama.cpp multiplies tokens four at a time, and those left over one by one."""
_SMALL_BATCH = 32


@dataclass(slots=True)
class Input:
    token: int
    position: int
    sequences: list[int] = field(default_factory=list)
    wants_logits: bool = False


class Context:
    def __init__(self, model: Model, size: int, sequences: int, threads: int, cancelled: Callable[[], bool]) -> None:
        self.model, self.size = model, size
        self._spare_sequence = None if model.recurrent else sequences
        self._threads, self._free_cores = threads, FreeCores()
        self._cancelled = cancelled
        settings = llama.llama_context_default_params()
        settings.n_ctx, settings.n_seq_max = size, sequences + (not model.recurrent)
        settings.n_batch = settings.n_ubatch = BATCH
        settings.n_threads = settings.n_threads_batch = threads
        settings.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_AUTO  # on wherever the device and the model have it
        settings.kv_unified = True  # a copied sequence shares its cells
        settings.abort_callback = self._abort = llama.ggml_abort_callback(lambda _: cancelled())
        handle = llama.llama_init_from_model(model.handle, settings)
        if not handle:
            raise SetupError(
                tr("There is too little free memory to run the model. {smaller_model}", smaller_model=tr(SMALLER_MODEL))
            )
        memory, batch = llama.llama_get_memory(handle), llama.llama_batch_ext_init(handle)
        if not (memory and batch):
            raise SetupError(tr("This GGUF file is not a language model. Choose another (see: webhand models list)."))
        self.handle, self._memory, self._batch = handle, memory, batch

    def close(self) -> None:
        llama.llama_batch_ext_free(self._batch)
        llama.llama_free(self.handle)

    def evaluate(self, inputs: Sequence[Input]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """The index and the logits of each input that wants them. Logits last only until the next evaluation."""
        for start in range(0, len(inputs), BATCH):
            batch = inputs[start : start + BATCH]
            self._process_padded(batch)
            for index, item in enumerate(batch):
                if item.wants_logits:
                    logits = llama.llama_get_logits_ith(self.handle, index)
                    yield start + index, _sound(np.ctypeslib.as_array(logits, (self.model.vocabulary_size,)))

    def read(self, sequence: int, tokens: Sequence[int]) -> None:
        """Evaluate the tokens as the start of an empty sequence."""
        list(self.evaluate([Input(token, position, [sequence]) for position, token in enumerate(tokens)]))

    def copy(self, source: int, target: int) -> None:
        llama.llama_memory_seq_cp(self._memory, source, target, -1, -1)

    def forget(self, sequence: int, since: int = -1) -> None:
        llama.llama_memory_seq_rm(self._memory, sequence, since, -1)

    def snapshot(self, sequence: int) -> bytearray:
        state = bytearray(llama.llama_state_seq_get_size(self.handle, sequence))
        llama.llama_state_seq_get_data(self.handle, _as_c_array(state), len(state), sequence)
        return state

    def restore(self, sequence: int, state: bytearray) -> bool:
        return bool(llama.llama_state_seq_set_data(self.handle, _as_c_array(state), len(state), sequence))

    def _process_padded(self, inputs: Sequence[Input]) -> None:
        """Two or three tokens left over take longer than a whole group, so it is filled up."""
        if self._spare_sequence is None or len(inputs) % GROUP < 2:
            return self._process(inputs)
        padding = [Input(inputs[0].token, place, [self._spare_sequence]) for place in range(-len(inputs) % GROUP)]
        try:
            return self._process([*inputs, *padding])
        finally:
            self.forget(self._spare_sequence)

    def _process(self, inputs: Sequence[Input]) -> None:
        llama.llama_batch_ext_clear(self._batch)
        for item in inputs:
            first, *others = item.sequences
            index = llama.llama_batch_ext_add_token(self._batch, first, item.token)
            for sequence in others:
                llama.llama_batch_ext_add_seq(self._batch, index, sequence)
            llama.llama_batch_ext_set_pos(self._batch, index, ctypes.byref(llama.llama_pos(item.position)))
            llama.llama_batch_ext_set_output_logits(self._batch, index, item.wants_logits)
        # In a small batch the threads meet so often that one which shares its core holds up all the others.
        threads = min(self._threads, self._free_cores.count()) if len(inputs) < _SMALL_BATCH else self._threads
        llama.llama_set_n_threads(self.handle, threads, threads)
        status = llama.llama_process(self.handle, llama.LLAMA_PROCESS_TYPE_DECODE, self._batch)
        if self._cancelled():  # a GPU finishes its batch, whatever the abort callback says
            raise StoppedError
        if status:
            raise StepError(
                tr(
                    "The model could not read the question (error {status}). Try again, or try another model.",
                    status=status,
                )
            )


def _sound(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    """Damaged weights can load well, and would then make the first option win every choice."""
    if np.isnan(logits.max()):
        raise SetupError(tr("The model gives nonsense, so its file is probably damaged. Download it again."))
    return logits


def _as_c_array(data: bytearray) -> "ctypes.Array[ctypes.c_uint8]":
    return (ctypes.c_uint8 * len(data)).from_buffer(data)
