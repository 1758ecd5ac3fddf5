"""The real model cut down to its first layer, for tests that download and convert from nothing."""

import json
import shutil

import numpy as np

from providers.local.checkpoint import list_tensors, read_json

VOCABULARY_ROWS = 2048


def write_miniature(checkpoint, folder):
    """It talks nonsense, and only its commonest tokens have embeddings."""
    folder.mkdir()
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(checkpoint / name, folder)
    config = read_json(checkpoint / "config.json") | {"num_hidden_layers": 1}
    (folder / "config.json").write_text(json.dumps(config))
    arrays = {
        name: tensor.read()[:VOCABULARY_ROWS]
        for name, tensor in list_tensors(checkpoint).items()
        if ".layers." not in name or ".layers.0." in name
    }
    write_safetensors(folder / "model.safetensors", arrays)
    return folder


def write_safetensors(path, arrays):
    header, body = {}, bytearray()
    for name, array in arrays.items():
        start = len(body)
        body += array.astype(np.float16).tobytes()
        header[name] = {"dtype": "F16", "shape": array.shape, "data_offsets": [start, len(body)]}
    encoded = json.dumps(header).encode()
    path.write_bytes(len(encoded).to_bytes(8, "little") + encoded + body)
