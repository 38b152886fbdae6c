"""Build an 8-bit ONNX graph from a BERT model's safetensors weights.

Most sentence encoders are published for PyTorch alone. This graph runs them without it, and faster. Each
token is rounded to 8 bits on its own scale, so a text's vector does not depend on the texts in its batch.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Array = NDArray[Any]
FUSED = "com.microsoft"
WEIGHT_LEVELS = 63  # with more, sums of products overflow on processors that lack VNNI
STEP, ZERO = np.array(1 / 127, np.float32), np.array(128, np.uint8)


def bert_graph(weights: Mapping[str, Array], config: Mapping[str, Any]) -> bytes:
    """A model from `ids` and `positions`, each (texts, tokens) with no padding, to every token's state."""
    graph = _Graph({name.removeprefix("bert."): value for name, value in weights.items()}, config)
    states = graph.embeddings()
    for layer in range(config["num_hidden_layers"]):
        states = graph.layer(states, f"encoder.layer.{layer}")
    inputs = [helper.make_tensor_value_info(n, TensorProto.INT64, ["b", "t"]) for n in ("ids", "positions")]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=9,
    )
    return bytes(model.SerializeToString())


class _Graph:
    def __init__(self, weights: Mapping[str, Array], config: Mapping[str, Any]) -> None:
        self.weights, self.config = weights, config
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def embeddings(self) -> str:
        words = self.op("Gather", self.weight("embeddings.word_embeddings.weight"), "ids")
        kind = self.weight("embeddings.token_type_embeddings.weight")[0]
        places = self.op("Gather", self.weight("embeddings.position_embeddings.weight") + kind, "positions")
        return self.normalise(words, places, "embeddings")

    def layer(self, x: str, name: str) -> str:
        parts = self.linear(x, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        mixed = self.op(
            "MultiHeadAttention", *parts, domain=FUSED, num_heads=self.config["num_attention_heads"]
        )
        x = self.output(mixed, x, f"{name}.attention.output")
        wide = self.op("Gelu", *self.linear(x, f"{name}.intermediate.dense"), domain=FUSED)
        return self.output(wide, x, f"{name}.output")

    def output(self, x: str, skip: str, name: str) -> str:
        return self.normalise(self.linear(x, f"{name}.dense")[0], skip, name)

    def linear(self, x: str, *names: str) -> list[str]:
        """The output of each named layer, from one rounding of `x`."""
        top = self.op("ReduceMax", self.op("Abs", x), axes=[-1])
        rounded = self.op("QuantizeLinear", self.op("Div", x, top), STEP, ZERO)
        products = [self.op("Mul", self.product(rounded, self.weight(f"{n}.weight")), top) for n in names]
        return [self.op("Add", y, self.weight(f"{n}.bias")) for y, n in zip(products, names, strict=True)]

    def product(self, rounded: str, matrix: Array) -> str:
        scale = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / WEIGHT_LEVELS
        weights = np.rint(matrix.T / scale).astype(np.int8)
        return self.op("MatMulIntegerToFloat", rounded, weights, STEP, scale, ZERO, domain=FUSED)

    def normalise(self, x: str, skip: str, name: str) -> str:
        # Spelt out, because ONNX Runtime's own layer normalisation took a third of the whole run.
        x = self.op("Add", x, skip)
        x = self.op("Sub", x, self.op("ReduceMean", x, axes=[-1]))
        variance = self.op("ReduceMean", self.op("Mul", x, x), axes=[-1])
        spread = self.op(
            "Sqrt", self.op("Add", variance, np.array(self.config["layer_norm_eps"], np.float32))
        )
        scaled = self.op(
            "Mul", self.op("Mul", x, self.op("Reciprocal", spread)), self.weight(f"{name}.LayerNorm.weight")
        )
        return self.op("Add", scaled, self.weight(f"{name}.LayerNorm.bias"))

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self.constant(one) for one in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"v{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def constant(self, value: Array) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def weight(self, name: str) -> Array:
        return self.weights[name].astype(np.float32)
