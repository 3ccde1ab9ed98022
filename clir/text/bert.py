"""A BERT-family checkpoint as a fused int8 ONNX graph, built from its safetensors file without PyTorch."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from clir.errors import ClirError

FILES = ("config.json", "model.safetensors", "tokenizer.json")
_FAMILIES = ("bert", "roberta", "xlm-roberta", "camembert")
_WEIGHT_RANGE = 64
"""Seven bits: with eight, the products overflow on processors without VNNI."""


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], domain: str = "com.microsoft", **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
                value = self.constants[-1].name
            names.append(value)
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def linear(self, x: str, weight: NDArray[Any], bias: NDArray[Any]) -> str:
        rows, scales = _quantise(weight, _WEIGHT_RANGE)
        return self.add("DynamicQuantizeMatMul", x, np.ascontiguousarray(rows.T), scales, "", bias)

    def model(self, inputs: list[Any], output: str) -> bytes:
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "encoder", inputs, [result], self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())


def _quantise(rows: NDArray[Any], limit: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = (np.abs(rows).max(axis=1) / limit + 1e-12).astype(np.float32)
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


def convert(checkpoint: Path, folder: Path) -> None:
    """Word embeddings stay outside the graph, so that they are memory-mapped and shared between processes."""
    if missing := [name for name in FILES if not (checkpoint / name).exists()]:
        raise ClirError(f"setting encoder: the model has no {missing[0]}")
    config = json.loads((checkpoint / "config.json").read_bytes())
    if config.get("model_type") not in _FAMILIES:
        raise ClirError(f"setting encoder: a {config.get('model_type')} model is not of the BERT family")
    weights = {
        name.removeprefix("bert.").removeprefix("roberta.").replace(".gamma", ".weight").replace(".beta", ".bias"): (
            array.astype(np.float32, copy=False)
        )
        for name, array in load_file(checkpoint / "model.safetensors").items()
    }
    words, scales = _quantise(weights["embeddings.word_embeddings.weight"], 127)
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    positions = weights["embeddings.position_embeddings.weight"][first_position:]
    np.save(folder / "words.npy", words)
    np.save(folder / "scales.npy", scales)
    np.save(folder / "positions.npy", positions + weights["embeddings.token_type_embeddings.weight"][0])
    (folder / "model.onnx").write_bytes(_transformer(weights, config))


def _transformer(weights: dict[str, NDArray[Any]], config: dict[str, Any]) -> bytes:
    def pair(name: str) -> tuple[NDArray[Any], NDArray[Any]]:
        return weights[f"{name}.weight"], weights[f"{name}.bias"]

    graph = _Graph()
    epsilon = config["layer_norm_eps"]

    def norm(x: str, name: str) -> str:  # eight times faster after an Add than the fused SkipLayerNormalization
        return graph.add("LayerNormalization", x, *pair(f"{name}.LayerNorm"), domain="", epsilon=epsilon)

    x = norm("embedded", "embeddings")
    for n in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{n}"
        heads = [graph.linear(x, *pair(f"{layer}.attention.self.{part}")) for part in ("query", "key", "value")]
        y = graph.add("MultiHeadAttention", *heads, num_heads=config["num_attention_heads"])
        y = graph.linear(y, *pair(f"{layer}.attention.output.dense"))
        x = norm(graph.add("Add", x, y, domain=""), f"{layer}.attention.output")
        y = graph.add("Gelu", graph.linear(x, *pair(f"{layer}.intermediate.dense")))
        y = graph.linear(y, *pair(f"{layer}.output.dense"))
        x = norm(graph.add("Add", x, y, domain=""), f"{layer}.output")
    embedded = helper.make_tensor_value_info("embedded", TensorProto.FLOAT, ["texts", "tokens", config["hidden_size"]])
    return graph.model([embedded], x)
