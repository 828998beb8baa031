"""A SmolVLM with random weights: the tiny Llama, and a projector for pictures of 32 pixels."""

import json

import numpy as np

from support.tiny_model import WIDTH, write_checkpoint

PICTURE_TOKENS = ["\n\n", "<fake_token_around_image>", "<global-img>", "<row_1_col_1>"]
SEEN, HIDDEN, PATCH, SIDE, SCALE = 32, 64, 8, 32, 2


def write_vision_checkpoint(folder):
    from safetensors.numpy import load_file, save_file
    from tokenizers import AddedToken, Tokenizer

    write_checkpoint(folder)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.add_tokens([AddedToken(token, normalized=False) for token in PICTURE_TOKENS])
    tokenizer.save(str(folder / "tokenizer.json"))
    text = {**json.loads((folder / "config.json").read_text()), "vocab_size": tokenizer.get_vocab_size()}
    vision = {"hidden_size": SEEN, "intermediate_size": HIDDEN, "patch_size": PATCH, "image_size": SIDE}
    vision |= {"num_hidden_layers": 1, "num_attention_heads": 1, "layer_norm_eps": 1e-6}
    config = {"text_config": text, "vision_config": vision, "scale_factor": SCALE}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "preprocessor_config.json").write_text(json.dumps({"image_mean": [0.5] * 3, "image_std": [0.5] * 3}))
    llama = load_file(folder / "model.safetensors")
    del llama["model.embed_tokens.weight"]
    weights = {name.replace("model.", "model.text_model."): values for name, values in llama.items()}
    random = np.random.default_rng(0)
    weights |= {name: random.normal(0, 0.12, shape).astype(np.float16) for name, shape in _shapes(text).items()}
    save_file(weights, folder / "model.safetensors")
    return folder


def _shapes(text):
    layer = "encoder.layers.0"
    seeing = {f"{layer}.self_attn.{part}_proj": (SEEN, SEEN) for part in ("q", "k", "v", "out")}
    seeing |= {f"{layer}.mlp.fc1": (HIDDEN, SEEN), f"{layer}.mlp.fc2": (SEEN, HIDDEN)}
    seeing |= dict.fromkeys([f"{layer}.layer_norm1", f"{layer}.layer_norm2", "post_layernorm"], (SEEN,))
    seeing |= {"embeddings.patch_embedding": (SEEN, 3, PATCH, PATCH)}
    return {
        **{f"model.vision_model.{name}.weight": shape for name, shape in seeing.items()},
        **{f"model.vision_model.{name}.bias": shape[:1] for name, shape in seeing.items()},
        "model.vision_model.embeddings.position_embedding.weight": ((SIDE // PATCH) ** 2, SEEN),
        "model.connector.modality_projection.proj.weight": (WIDTH, SEEN * SCALE**2),
        "model.text_model.embed_tokens.weight": (text["vocab_size"], WIDTH),
    }
