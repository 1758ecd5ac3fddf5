"""Llama's forward pass in plain float32, to hold the converted graph against."""

import numpy as np

from providers.local.checkpoint import Architecture, list_tensors

PASSAGE = (
    "Bread rises because yeast feeds on the sugars in flour and gives off carbon dioxide. The gas is "
    "trapped by gluten, a stretchy network of proteins that forms when the dough is kneaded. Warmth speeds "
    "this up, so a loaf that needs 2 hours in a kitchen may need 12 in a refrigerator.\n\n"
    "To scale a recipe, keep each ingredient's share of the flour:\n\n"
    "```python\ndef scale(recipe, flour):\n    factor = flour / recipe['flour']\n"
    "    return {name: round(grams * factor) for name, grams in recipe.items()}\n```\n\n"
    "1. Mix 500 g of flour, 350 g of water, 10 g of salt and 5 g of yeast.\n"
    "2. Knead until the dough is smooth, then cover it and let it double in size.\n"
    "3. Shape the loaf, let it rise again, and bake it at 230 degrees for about 35 minutes.\n\n"
    "If the crumb is dense, the dough probably needed more time. If the loaf collapses in the oven, it had "
    "too much. Bakers in France and Italy often keep a piece of yesterday's dough to add flavour to the next."
)


def reference_logits(checkpoint, tokens):
    """One row for each position."""
    shape, tensors = Architecture.read(checkpoint), list_tensors(checkpoint)

    def project(values, name):
        return values @ tensors[f"{name}.weight"].read().T

    def normalise(values, name):
        size = np.sqrt((values**2).mean(-1, keepdims=True) + shape.norm_epsilon)
        return values / size * tensors[f"{name}.weight"].read()

    hidden = tensors["model.embed_tokens.weight"].read()[tokens]
    for layer in (f"model.layers.{number}" for number in range(shape.layers)):
        normal = normalise(hidden, f"{layer}.input_layernorm")
        attended = attend(shape, *(project(normal, f"{layer}.self_attn.{part}_proj") for part in "qkv"))
        hidden = hidden + project(attended, f"{layer}.self_attn.o_proj")
        normal = normalise(hidden, f"{layer}.post_attention_layernorm")
        gate, up = (project(normal, f"{layer}.mlp.{part}_proj") for part in ("gate", "up"))
        hidden = hidden + project(gate * (1 + np.tanh(gate / 2)) / 2 * up, f"{layer}.mlp.down_proj")
    head = "model.embed_tokens" if shape.tied_embeddings else "lm_head"
    return project(normalise(hidden, "model.norm"), head)


def attend(shape, *projections):
    count = len(projections[0])
    queries, keys, values = (part.reshape(count, -1, shape.head_size).swapaxes(0, 1) for part in projections)
    keys, values = (part.repeat(shape.heads // shape.kv_heads, axis=0) for part in (keys, values))
    scores = rotate(shape, queries) @ rotate(shape, keys).swapaxes(1, 2) / shape.head_size**0.5
    weights = np.exp(log_softmax(np.where(np.tri(count, dtype=bool), scores, -np.inf)))
    return (weights @ values).swapaxes(0, 1).reshape(count, -1)


def rotate(shape, heads):
    half = shape.head_size // 2
    angles = np.arange(heads.shape[1])[:, None] / shape.rope_theta ** (np.arange(half) / half)
    turned = (heads[..., :half] + 1j * heads[..., half:]) * np.exp(1j * angles)
    return np.concatenate([turned.real, turned.imag], axis=-1).astype(np.float32)


def log_softmax(logits):
    shifted = logits - logits.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def divergence(expected, actual):
    """The mean KL divergence, in nats."""
    expected, actual = log_softmax(expected), log_softmax(actual)
    return float((np.exp(expected) * (expected - actual)).sum(-1).mean())


def agreement(expected, actual):
    """The share of positions with the same likeliest token."""
    return float((expected.argmax(-1) == actual.argmax(-1)).mean())
