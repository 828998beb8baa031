"""Turns a SmolVLM (Idefics3) checkpoint into the two files that llama.cpp needs: the model, and its projector."""

import json
from pathlib import Path
from typing import Any

import gguf

from webhand.inference import importer
from webhand.inference.progress import Progress

MODEL_FILE, PROJECTOR_FILE = "model.gguf", "mmproj.gguf"


def convert(checkpoint: Path, folder: Path, progress: Progress) -> None:
    folder.mkdir(exist_ok=True)
    with importer.writing(checkpoint, folder / PROJECTOR_FILE, "clip") as writer:
        config = json.loads((checkpoint / "config.json").read_bytes())
        _add_architecture(writer, config, json.loads((checkpoint / "preprocessor_config.json").read_bytes()))
        tensors = importer.named_tensors(
            checkpoint, gguf.MODEL_ARCH.MMPROJ, config["vision_config"]["num_hidden_layers"]
        )
        importer.write_tensors(writer, tensors, lambda *_: None)
    with importer.writing(checkpoint, folder / MODEL_FILE, "llama") as writer:
        importer.write_llama(writer, checkpoint, config["text_config"], progress)


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any], preparation: dict[str, Any]) -> None:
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
