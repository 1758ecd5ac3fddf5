"""Expresses a Llama model as an ONNX graph that reads tokens and scores the next one."""

from collections.abc import Callable
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from providers.local.checkpoint import Architecture, Floats, Tensor
from providers.local.quantisation import Quantisation

WEIGHTS_FILE = "weights.bin"
ALIGNMENT = 4096  # lets ONNX Runtime map each weight from the file
CONTRIB = "com.microsoft"
EMBEDDINGS = "model.embed_tokens"


class LlamaGraph:
    """Each weight goes to the file as the graph reaches it, so only one is in memory at a time."""

    def __init__(
        self,
        architecture: Architecture,
        tensors: dict[str, Tensor],
        quantisation: Quantisation,
        weights_file: IO[bytes],
    ) -> None:
        self._shape = architecture
        self._tensors = tensors
        self._quantisation = quantisation
        self._weights_file = weights_file
        self._nodes: list[NodeProto] = []
        self._initializers: list[TensorProto] = []

    def build(self, on_progress: Callable[[float], None]) -> ModelProto:
        rotation = self._rotation_tables()
        hidden = self._embed("tokens")
        for layer in range(self._shape.layers):
            on_progress(layer / self._shape.layers)
            hidden = self._node("Add", hidden, self._attend(hidden, layer, rotation))
            hidden = self._node("Add", hidden, self._feed_forward(hidden, layer))
        self._nodes.append(helper.make_node("Identity", [self._score_next(hidden)], ["logits"]))
        graph = helper.make_graph(self._nodes, "llama", self._inputs(), self._outputs(), self._initializers)
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10)

    def _inputs(self) -> list[ValueInfoProto]:
        return [
            helper.make_tensor_value_info("tokens", TensorProto.INT64, [1, "count"]),
            helper.make_tensor_value_info("last_position", TensorProto.INT32, [1]),
            helper.make_tensor_value_info("length", TensorProto.INT32, []),
            *self._caches("past"),
        ]

    def _outputs(self) -> list[ValueInfoProto]:
        return [helper.make_tensor_value_info("logits", TensorProto.FLOAT, None), *self._caches("present")]

    def _caches(self, tense: str) -> list[ValueInfoProto]:
        shape: list[int | str] = [1, self._shape.kv_heads, "capacity", self._shape.head_size]
        names = [f"{tense}.{index}" for index in range(2 * self._shape.layers)]
        return [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in names]

    def _embed(self, tokens: str) -> str:
        # Only the rows in use are ever paged in, so this table need not be quantised.
        table = self._store(self._read(EMBEDDINGS).astype(np.float16))
        return self._node("Cast", self._node("Gather", table, tokens), to=TensorProto.FLOAT)

    def _rotation_tables(self) -> list[str]:
        size = self._shape.head_size
        frequencies = float(self._shape.rope_theta) ** -(np.arange(0, size, 2) / size)
        angles = np.outer(np.arange(self._shape.context), frequencies)
        return [self._store(table.astype(np.float32)) for table in (np.cos(angles), np.sin(angles))]

    def _attend(self, hidden: str, layer: int, rotation: list[str]) -> str:
        prefix = f"model.layers.{layer}"
        normal = self._normalise(hidden, f"{prefix}.input_layernorm")
        packed = self._project(normal, *(f"{prefix}.self_attn.{part}_proj" for part in "qkv"))
        keys, values, attended = 2 * layer, 2 * layer + 1, f"attended.{layer}"
        attention = helper.make_node(
            "GroupQueryAttention",
            [packed, "", "", f"past.{keys}", f"past.{values}", "last_position", "length", *rotation],
            [attended, f"present.{keys}", f"present.{values}"],
            domain=CONTRIB,
            num_heads=self._shape.heads,
            kv_num_heads=self._shape.kv_heads,
            do_rotary=1,
        )
        self._nodes.append(attention)
        return self._project(attended, f"{prefix}.self_attn.o_proj")

    def _feed_forward(self, hidden: str, layer: int) -> str:
        prefix = f"model.layers.{layer}"
        normal = self._normalise(hidden, f"{prefix}.post_attention_layernorm")
        gate = self._project(normal, f"{prefix}.mlp.gate_proj")
        silu = self._node("Mul", gate, self._node("Sigmoid", gate))
        gated = self._node("Mul", silu, self._project(normal, f"{prefix}.mlp.up_proj"))
        return self._project(gated, f"{prefix}.mlp.down_proj")

    def _score_next(self, hidden: str) -> str:
        self._initializers.append(numpy_helper.from_array(np.array([-1], np.int64), "last"))
        normal = self._normalise(self._node("Gather", hidden, "last", axis=1), "model.norm")
        return self._project(normal, EMBEDDINGS if self._shape.tied_embeddings else "lm_head")

    def _normalise(self, value: str, weight: str) -> str:
        scale = self._store(self._read(weight))
        return self._node("SimplifiedLayerNormalization", value, scale, epsilon=self._shape.norm_epsilon)

    def _project(self, value: str, *weights: str) -> str:
        matrix = np.concatenate([self._read(weight) for weight in weights])
        levels, scales = self._quantisation.apply(matrix)
        return self._node(
            "MatMulNBits",
            value,
            self._store(levels),
            self._store(scales),
            domain=CONTRIB,
            N=matrix.shape[0],
            K=matrix.shape[1],
            bits=self._quantisation.bits,
            block_size=self._quantisation.block_size,
            accuracy_level=4,  # multiplies in 8-bit integers
        )

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}.{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _read(self, weight: str) -> Floats:
        return self._tensors[f"{weight}.weight"].read()

    def _store(self, array: NDArray[Any]) -> str:
        file = self._weights_file
        file.write(bytes(-file.tell() % ALIGNMENT))
        tensor = TensorProto(
            name=f"weight.{len(self._initializers)}",
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        for key, value in {"location": WEIGHTS_FILE, "offset": file.tell(), "length": array.nbytes}.items():
            tensor.external_data.add(key=key, value=str(value))
        file.write(np.ascontiguousarray(array).data)
        self._initializers.append(tensor)
        return tensor.name
