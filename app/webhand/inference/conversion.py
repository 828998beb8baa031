"""Converts a Llama, SmolLM3 or SmolVLM safetensors checkpoint to GGUF.

Weights are quantised one tensor at a time, so no full-precision copy is ever made.
"""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.inference.files import Progress
from webhand.inference.hardware import thread_count

CHECKPOINT_FILES = ["*.safetensors", "config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]

_Format = gguf.GGMLQuantizationType
_STORED_FORMATS = {"BF16": _Format.BF16, "F16": _Format.F16, "F32": _Format.F32}
_ARCHITECTURES = ("llama", "smollm3")
_LLAMA_3_SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_PRE_TOKENIZERS = {
    ("Digits", "ByteLevel"): "smollm",
    ("ByteLevel",): "gpt-2",
    (_LLAMA_3_SPLIT, "ByteLevel"): "smaug-bpe",
}
_WAY_OUT = tr("Download a GGUF version of the model, and import that.")

logging.getLogger("gguf").addHandler(logging.NullHandler())
MODEL_FILE, PROJECTOR_FILE = "model.gguf", "mmproj.gguf"


@dataclass(frozen=True, slots=True)
class Tensor:
    name: str
    source: LocalTensor
    rotary_heads: int = 0
    """For the query and key weights of a Llama, the number of their heads."""

    @property
    def format(self) -> _Format:
        if len(self.source.shape) != 2 or self.name == "v.position_embd.weight":
            return _Format.F32
        if self.name.startswith(("v.", "mm.")):
            return _Format.Q8_0  # a projector, which is published with no fewer bits
        if self.source.shape[-1] % gguf.QK_K:
            return _Format.Q8_0  # the rows are too short for the others
        # Every score is read off the vocabulary's matrix, so it keeps more bits. Q4_K is the format that llama.cpp
        # reads a prompt with quickest on a CPU, so unlike the usual mixtures all the rest is in it.
        return _Format.Q6_K if self.name in ("token_embd.weight", "output.weight") else _Format.Q4_K


def convert(checkpoint: Path, destination: Path, progress: Progress) -> None:
    config = read_config(checkpoint)
    with _gguf_writer(checkpoint, destination, config["model_type"]) as writer:
        _write_llama(writer, checkpoint, config, progress)


def _write_llama(writer: gguf.GGUFWriter, checkpoint: Path, config: dict[str, Any], progress: Progress) -> None:
    _add_architecture(writer, config)
    _add_vocabulary(writer, checkpoint, config["vocab_size"])
    _write_tensors(writer, _llama_tensors(checkpoint, config), progress)


@contextmanager
def _gguf_writer(checkpoint: Path, destination: Path, architecture: str) -> Iterator[gguf.GGUFWriter]:
    writer = gguf.GGUFWriter(destination, architecture)
    try:
        yield writer
    except (FileNotFoundError, KeyError, TypeError, ValueError) as error:
        raise SetupError(
            tr(
                "The model in {checkpoint} is incomplete or damaged ({error}). Download it again.",
                checkpoint=checkpoint,
                error=error,
            )
        ) from error
    finally:
        writer.close()


def read_config(checkpoint: Path) -> dict[str, Any]:
    """The checkpoint's settings, provided that it is of a kind that can be converted."""
    try:
        config: dict[str, Any] = json.loads((checkpoint / "config.json").read_bytes())
    except (OSError, ValueError) as error:
        raise SetupError(
            tr("{checkpoint} has no readable config.json. Choose the folder that holds a model.", checkpoint=checkpoint)
        ) from error
    if config.get("model_type") not in _ARCHITECTURES:
        raise SetupError(
            tr(
                "Only Llama-type models can be converted, not “{kind}”. {way_out}",
                kind=config.get("model_type"),
                way_out=_WAY_OUT,
            )
        )
    if config.get("rope_scaling") or _rope(config).get("rope_type", "default") != "default":
        raise SetupError(
            tr("Models with a stretched context (rope scaling) cannot be converted. {way_out}", way_out=_WAY_OUT)
        )
    return config


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    return config.get("rope_parameters") or config


def _heads(config: dict[str, Any]) -> tuple[int, int]:
    """The numbers of query heads and of key heads."""
    return config["num_attention_heads"], config.get("num_key_value_heads") or config["num_attention_heads"]


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    query_heads, key_heads = _heads(config)
    head_size = config.get("head_dim") or config["hidden_size"] // query_heads
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_K_S)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(query_heads)
    writer.add_head_count_kv(key_heads)
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(_rope(config).get("rope_theta", 10_000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_vocabulary(writer: gguf.GGUFWriter, checkpoint: Path, size: int) -> None:
    tokenizer = json.loads((checkpoint / "tokenizer.json").read_bytes())
    splitter = tokenizer.get("pre_tokenizer") or {}
    stages = tuple(
        stage.get("pattern", {}).get("Regex") or stage.get("type")
        for stage in splitter.get("pretokenizers", [splitter])
    )
    if stages not in _PRE_TOKENIZERS:
        raise SetupError(tr("This model splits text in a way that cannot be converted. {way_out}", way_out=_WAY_OUT))

    tokens = {number: (f"[PAD{number}]", gguf.TokenType.UNUSED) for number in range(size)}
    tokens |= {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"], gguf.TokenType["CONTROL" if added["special"] else "USER_DEFINED"]

    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[stages])
    writer.add_token_list([text for text, _ in tokens.values()])
    writer.add_token_types([kind for _, kind in tokens.values()])
    gguf.SpecialVocab(checkpoint, load_merges=True).add_to_gguf(writer, quiet=True)


def _named_tensors(checkpoint: Path, architecture: gguf.MODEL_ARCH, layers: int) -> list[Tensor]:
    """Those that the architecture has a name for. A vision model keeps its Llama under `text_model`."""
    names = gguf.get_tensor_name_map(architecture, layers)
    return [
        Tensor(name, source)
        for file in sorted(checkpoint.glob("*.safetensors"))
        for stored, source in SafetensorsLocal(file).tensors.items()
        if (name := names.get_name(stored.replace(".text_model", ""), try_suffixes=(".weight", ".bias")))
    ]


def _llama_tensors(checkpoint: Path, config: dict[str, Any]) -> list[Tensor]:
    layers, heads = config["num_hidden_layers"], dict(zip(("attn_q", "attn_k"), _heads(config), strict=True))
    tensors = [
        replace(tensor, rotary_heads=heads.get(tensor.name.rpartition(".")[0].rpartition(".")[2], 0))
        for tensor in _named_tensors(checkpoint, gguf.MODEL_ARCH.LLAMA, layers)
        if "rot_embd" not in tensor.name
    ]
    expected = {"token_embd.weight", "output_norm.weight", *(f"blk.{layer}.attn_q.weight" for layer in range(layers))}
    if expected - {tensor.name for tensor in tensors}:
        raise ValueError("some of its safetensors files are missing")
    return tensors


def _write_tensors(writer: gguf.GGUFWriter, tensors: list[Tensor], progress: Progress) -> None:
    from webhand.inference.llama.quantising import quantise  # set-up downloads while llama.cpp is still compiling

    for tensor in tensors:
        shape = gguf.quant_shape_to_byte_shape(tensor.source.shape, tensor.format)
        writer.add_tensor_info(tensor.name, shape, np.dtype(np.uint8), int(np.prod(shape)), tensor.format)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()

    done, total = 0, sum(tensor.source.data_range.size for tensor in tensors)
    for tensor in tensors:
        writer.write_tensor_data(quantise(_weights(tensor), tensor.format, thread_count()))
        done += tensor.source.data_range.size
        progress("Converting", done, total)


def _weights(tensor: Tensor) -> NDArray[np.float32]:
    stored = np.asarray(tensor.source.mmap_bytes()).reshape(*tensor.source.shape[:-1], -1)
    weights = gguf.dequantize(stored, _STORED_FORMATS[tensor.source.dtype])
    if tensor.rotary_heads:
        # Checkpoints keep the two halves of each rotary pair apart; llama.cpp wants them side by side.
        return weights.reshape(tensor.rotary_heads, 2, -1, *weights.shape[1:]).swapaxes(1, 2).reshape(weights.shape)
    return weights


def convert_vision(checkpoint: Path, folder: Path, progress: Progress) -> None:
    folder.mkdir(exist_ok=True)
    with _gguf_writer(checkpoint, folder / PROJECTOR_FILE, "clip") as writer:
        config = json.loads((checkpoint / "config.json").read_bytes())
        _add_projector(writer, config, json.loads((checkpoint / "preprocessor_config.json").read_bytes()))
        tensors = _named_tensors(checkpoint, gguf.MODEL_ARCH.MMPROJ, config["vision_config"]["num_hidden_layers"])
        _write_tensors(writer, tensors, lambda *_: None)
    with _gguf_writer(checkpoint, folder / MODEL_FILE, "llama") as writer:
        _write_llama(writer, checkpoint, config["text_config"], progress)


def _add_projector(writer: gguf.GGUFWriter, config: dict[str, Any], preparation: dict[str, Any]) -> None:
    vision = config["vision_config"]
    writer.add_type(gguf.GGUFType.MMPROJ)
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_block_count(vision["num_hidden_layers"])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_feed_forward_length(vision["intermediate_size"])
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
    writer.add_vision_use_gelu(True)
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_image_size(vision["image_size"])
    # One tile. The checkpoint asks for up to sixteen, and each takes a CPU seconds.
    writer.add_vision_preproc_image_size(vision["image_size"])
    writer.add_vision_image_mean(preparation["image_mean"])
    writer.add_vision_image_std(preparation["image_std"])
