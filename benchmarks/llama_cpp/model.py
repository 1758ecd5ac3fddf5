"""Writes a SmolLM2 checkpoint as a GGUF file, without PyTorch."""

import re
from pathlib import Path

import gguf
import numpy as np

from providers.local.checkpoint import Architecture, Floats, list_tensors, read_json


def write_gguf(checkpoint: Path, path: Path) -> None:
    config, shape = read_json(checkpoint / "config.json"), Architecture.read(checkpoint)
    writer = gguf.GGUFWriter(path, "llama")
    _add_shape(writer, config, shape)
    _add_vocabulary(writer, config, checkpoint)
    _add_weights(writer, shape, checkpoint)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, int], shape: Architecture) -> None:
    writer.add_block_count(shape.layers)
    writer.add_context_length(shape.context)
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(shape.heads)
    writer.add_head_count_kv(shape.kv_heads)
    writer.add_layer_norm_rms_eps(shape.norm_epsilon)
    writer.add_rope_freq_base(shape.rope_theta)


def _add_vocabulary(writer: gguf.GGUFWriter, config: dict[str, int], checkpoint: Path) -> None:
    tokenizer = read_json(checkpoint / "tokenizer.json")
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json(checkpoint / "tokenizer_config.json")["chat_template"])


def _add_weights(writer: gguf.GGUFWriter, shape: Architecture, checkpoint: Path) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, shape.layers)
    for name, tensor in list_tensors(checkpoint).items():
        weights = tensor.read()
        if re.search(r"\.[qk]_proj\.", name):
            weights = _interleaved(weights, shape.head_size)
        stored = weights.astype(np.float16) if weights.ndim == 2 else weights
        writer.add_tensor(f"{names[name.removesuffix('.weight')]}.weight", stored)


def _interleaved(weights: Floats, head_size: int) -> Floats:
    """llama.cpp rotates neighbouring rows together, where the checkpoint pairs the two halves of a head."""
    order = np.arange(len(weights)).reshape(-1, 2, head_size // 2).transpose(0, 2, 1)
    return weights[order.ravel()]
