"""Reads a model as Hugging Face publishes it: a configuration and safetensors files."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from providers.base import ProviderError

Floats = NDArray[np.float32]

MAX_CONTEXT = 4096  # tokens; a CPU reads longer prompts too slowly for a chat
STORAGE_TYPES = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
SHARD_INDEX = "model.safetensors.index.json"


def unsupported(reason: str) -> ProviderError:
    advice = "Choose a SmolLM2 Instruct model, or serve this one with Ollama, llama.cpp or vLLM."
    return ProviderError("model_unsupported", f"This model cannot be embedded: {reason}. {advice}")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


@dataclass(frozen=True, slots=True)
class Architecture:
    layers: int
    heads: int
    kv_heads: int
    head_size: int
    context: int
    norm_epsilon: float
    rope_theta: float
    tied_embeddings: bool

    @classmethod
    def read(cls, folder: Path) -> Self:
        config = read_json(folder / "config.json")
        rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
        _require_plain_llama(config, rope)
        heads = config["num_attention_heads"]
        return cls(
            layers=config["num_hidden_layers"],
            heads=heads,
            kv_heads=config.get("num_key_value_heads") or heads,
            head_size=config.get("head_dim") or config["hidden_size"] // heads,
            context=min(config["max_position_embeddings"], MAX_CONTEXT),
            norm_epsilon=config["rms_norm_eps"],
            rope_theta=rope.get("rope_theta") or config.get("rope_theta", 10_000),
            tied_embeddings=config.get("tie_word_embeddings", False),
        )


def _require_plain_llama(config: dict[str, Any], rope: dict[str, Any]) -> None:
    if config.get("model_type") != "llama":
        raise unsupported("it does not have the Llama architecture")
    if rope.get("rope_type", rope.get("type", "default")) != "default":
        raise unsupported("it uses scaled rotary positions")
    if config.get("attention_bias") or config.get("mlp_bias") or config.get("hidden_act", "silu") != "silu":
        raise unsupported("its layers differ from Llama's")
    if config.get("quantization_config"):
        raise unsupported("its weights are already quantised")


def weight_files(folder: Path) -> list[Path]:
    if (folder / SHARD_INDEX).exists():
        shards = set(read_json(folder / SHARD_INDEX)["weight_map"].values())
        return [folder / Path(shard).name for shard in sorted(shards)]
    return [folder / "model.safetensors"]


def missing_files(folder: Path) -> list[str]:
    needed = [folder / name for name in ("config.json", "tokenizer.json", "tokenizer_config.json")]
    return [path.name for path in needed + weight_files(folder) if not path.exists()]


@dataclass(frozen=True, slots=True)
class Tensor:
    """Stays on disk until it is read."""

    path: Path
    offset: int
    dtype: str
    shape: tuple[int, ...]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def read(self) -> Floats:
        if self.dtype not in STORAGE_TYPES:
            raise unsupported("its weights are not 16-bit or 32-bit floats")
        stored = np.fromfile(self.path, STORAGE_TYPES[self.dtype], self.size, offset=self.offset)
        if self.dtype == "BF16":  # the upper half of a float32
            stored = np.left_shift(stored, 16, dtype=np.uint32).view(np.float32)
        return stored.astype(np.float32, copy=False).reshape(self.shape)


def list_tensors(folder: Path) -> dict[str, Tensor]:
    return {name: tensor for path in weight_files(folder) for name, tensor in _tensors_in(path).items()}


def _tensors_in(path: Path) -> dict[str, Tensor]:
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        if header_size > path.stat().st_size:
            raise ValueError(f"{path.name} is not a safetensors file")
        header = json.loads(file.read(header_size))
    return {
        name: Tensor(path, 8 + header_size + entry["data_offsets"][0], entry["dtype"], tuple(entry["shape"]))
        for name, entry in header.items()
        if name != "__metadata__"
    }
