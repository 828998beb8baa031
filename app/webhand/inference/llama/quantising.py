"""llama.cpp's quantiser, applied to one matrix at a time."""

import ctypes
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gguf
import llama_cpp
import numpy as np
from llama_cpp._ctypes_extensions import load_shared_library
from numpy.typing import NDArray

_ROWS_AT_ONCE = 128
_quantize_chunk = ctypes.CFUNCTYPE(
    ctypes.c_size_t, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, *[ctypes.c_int64] * 3, ctypes.c_void_p
)(("ggml_quantize_chunk", load_shared_library("ggml-base", Path(llama_cpp.__file__).with_name("lib"))))


def quantise(weights: NDArray[np.float32], kind: gguf.GGMLQuantizationType, threads: int) -> NDArray[np.uint8]:
    matrix = np.ascontiguousarray(weights.reshape(-1, weights.shape[-1]), np.float32)
    rows, width = matrix.shape
    packed = np.empty(gguf.quant_shape_to_byte_shape(weights.shape, kind), np.uint8)

    def pack_from(row: int) -> None:
        count = min(_ROWS_AT_ONCE, rows - row)
        _quantize_chunk(kind, matrix.ctypes.data, packed.ctypes.data, row * width, count, width, None)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(pack_from, range(0, rows, _ROWS_AT_ONCE)))
    return packed
