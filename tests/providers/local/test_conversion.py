import json
import shutil

import numpy as np
import pytest

from providers.base import ProviderError
from providers.local.checkpoint import SHARD_INDEX, Architecture, list_tensors, read_json
from providers.local.conversion import convert, graph_path
from providers.local.network import Context, Network
from providers.local.quantisation import Quantisation
from providers.prompt import PromptMessage
from tests.providers.local.miniature import write_safetensors
from tests.providers.local.reference import PASSAGE, agreement, divergence, reference_logits


@pytest.fixture
def folder(miniature, tmp_path):
    return shutil.copytree(miniature, tmp_path / "model")


def configure(folder, **changes):
    (folder / "config.json").write_text(json.dumps(read_json(folder / "config.json") | changes))


@pytest.mark.everything
def test_the_quantised_graph_predicts_as_the_float_model_does(installed, model):
    tokens = model.template.encode([PromptMessage("user", PASSAGE)])[:128]
    context = Context(model.network, len(tokens))
    chunks = [tokens[:32], tokens[32:64], *([token] for token in tokens[64:])]
    actual = np.array([context.read(chunk) for chunk in chunks])
    expected = reference_logits(installed.checkpoint, tokens)[[31, *range(63, 128)]]
    assert divergence(expected, actual) < 0.02
    assert agreement(expected, actual) > 0.85


def test_sharded_weights_with_an_output_layer_of_their_own_convert(folder, tmp_path):
    head = {"lm_head.weight": list_tensors(folder)["model.embed_tokens.weight"].read()[::-1]}
    write_safetensors(folder / "model-2.safetensors", head)
    (folder / "model.safetensors").rename(folder / "model-1.safetensors")
    shards = {"model.norm.weight": "model-1.safetensors", "lm_head.weight": "model-2.safetensors"}
    (folder / SHARD_INDEX).write_text(json.dumps({"weight_map": shards}))
    configure(folder, tie_word_embeddings=False)

    graph, tokens = graph_path(tmp_path, folder), [1, 300, 400, 500]
    convert(folder, graph, Quantisation(), lambda fraction: None)
    actual = Context(Network(Architecture.read(folder), graph), len(tokens)).read(tokens)
    assert np.corrcoef(reference_logits(folder, tokens)[-1], actual)[0, 1] > 0.99


def test_an_interrupted_conversion_leaves_nothing(folder, tmp_path):
    def interrupt(fraction):
        raise InterruptedError

    graph = graph_path(tmp_path, folder)
    with pytest.raises(InterruptedError):
        convert(folder, graph, Quantisation(), interrupt)
    assert list(graph.parent.iterdir()) == []


def test_a_folder_that_changes_needs_a_new_conversion(folder, tmp_path):
    before = graph_path(tmp_path, folder)
    configure(folder, rope_theta=500)
    assert graph_path(tmp_path, folder) != before


@pytest.mark.parametrize(
    "change",
    [
        {"model_type": "qwen2"},
        {"rope_scaling": {"rope_type": "llama3"}},
        {"attention_bias": True},
        {"hidden_act": "gelu"},
        {"quantization_config": {"bits": 4}},
    ],
)
def test_a_model_that_the_graph_would_get_wrong_is_refused(folder, change):
    configure(folder, **change)
    with pytest.raises(ProviderError) as refusal:
        Architecture.read(folder)
    assert refusal.value.code == "model_unsupported"
