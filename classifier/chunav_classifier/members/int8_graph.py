"""RoBERTa or XLM-R as an ONNX graph that multiplies in 8 bits.

ONNX Runtime's own quantiser gives a whole batch one scale, so a post's score would depend on the
posts beside it. Here each token has its own.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper

from chunav_classifier.heads import Floats
from chunav_classifier.members import INPUT_STATISTICS

_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's fused operators
_STEP, _ZERO = np.float32(1 / 127), np.uint8(128)


class Int8Graph:
    """Maps embeddings shaped (texts, tokens, width), with no padding, to the last layer's vectors.

    `weight` gives a tensor by its name in the checkpoint. The graph only names its `matrices`,
    as copying them in and out again would take seconds.
    """

    def __init__(self, weight: Callable[[str], Floats], config: dict[str, Any]) -> None:
        self._weight, self._config = weight, config
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []
        self.matrices: dict[str, NDArray[np.int8]] = {}

    def serialised(self, layers: int) -> bytes:
        tokens = self._normalised("tokens", "embeddings")
        for layer in range(layers):
            tokens = self._layer(tokens, f"encoder.layer.{layer}")
        shape = ["texts", "length", self._config["hidden_size"]]
        given, result = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)]
            for name in ("tokens", tokens)
        )
        graph = helper.make_graph(self._nodes, "encoder", given, result, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()

    def _layer(self, tokens: str, layer: str) -> str:
        names = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        parts = self._linears(tokens, *names)
        attended = self._node("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=heads)
        tokens = self._output(attended, tokens, f"{layer}.attention.output")
        wide = self._linears(tokens, f"{layer}.intermediate.dense")
        return self._output(self._node("Gelu", *wide, domain=_RUNTIME), tokens, f"{layer}.output")

    def _output(self, tokens: str, residual: str, block: str) -> str:
        change = self._linears(tokens, f"{block}.dense")
        return self._normalised(self._node("Add", *change, residual), block)

    def _linears(self, tokens: str, *names: str) -> list[str]:
        """The outputs of the layers that share this input.

        A few channels are far larger than the rest, and would use up the 8 bits. So their
        mean is moved into the bias, and part of their spread into the weights (SmoothQuant, by
        Xiao et al. 2023).
        """
        spread, mean = self._weight(names[0] + INPUT_STATISTICS)
        matrices = {name: self._weight(f"{name}.weight") for name in names}
        sizes = np.sqrt(np.mean([np.square(m).mean(axis=0) for m in matrices.values()], axis=0))
        moved = np.sqrt((spread + 0.2) / sizes)  # padded, as a quiet channel fires now and then
        even = self._node("Mul", self._node("Sub", tokens, mean), 1 / moved)
        peak = self._node("ReduceMax", self._node("Abs", even), axes=[-1])
        unit = self._node("Mul", even, self._node("Reciprocal", peak))
        whole = self._node("QuantizeLinear", unit, _STEP, _ZERO)
        outputs = []
        for name, weights in matrices.items():
            bias = self._weight(f"{name}.bias") + weights @ mean
            rounded, steps = _rounded(weights * moved)
            factors = whole, self._matrix(name, rounded), _STEP, steps, _ZERO
            product = self._node("MatMulIntegerToFloat", *factors, domain=_RUNTIME)
            outputs.append(self._node("Add", self._node("Mul", product, peak), bias))
        return outputs

    def _normalised(self, tokens: str, block: str) -> str:
        pair = [self._weight(f"{block}.LayerNorm.{part}") for part in ("weight", "bias")]
        return self._node(
            "LayerNormalization", tokens, *pair, epsilon=self._config["layer_norm_eps"]
        )

    def _node(self, operator: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: ArrayLike) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def _matrix(self, name: str, values: NDArray[np.int8]) -> str:
        self.matrices[name] = np.ascontiguousarray(values)
        tensor = TensorProto(name=name, data_type=TensorProto.INT8, dims=values.shape)
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value=name)
        self._constants.append(tensor)
        return name


def _rounded(weights: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers by input and output, and each output's step.

    CPUs without VNNI add neighbouring products in 16 bits, so neighbours must fit together too.
    """
    neighbours = weights[:, ::2] + weights[:, 1::2]
    steps = np.maximum(np.abs(weights).max(axis=1), np.abs(neighbours).max(axis=1)) / 127
    return np.rint(weights / steps[:, None]).astype(np.int8).T, steps
