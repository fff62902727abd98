"""MiniLM in PyTorch, with its weights read from the installed ONNX file and written back to it.

So training downloads nothing, and the tuned file has the stock one's graph and size.
"""

import re

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor
from torch.nn import functional

_HEAD_SIZE = 32
_EPSILON = 1e-12
_TUNED_LAYERS = 3  # the last ones; leaving the others alone saves a third of the time

Weights = dict[str, Tensor]


class Network:
    """Raises KeyError for a file that is not laid out as the stock model is."""

    def __init__(self, path: str) -> None:
        self._file = onnx.load(path, load_external_data=False)
        self._stored = {tensor.name: tensor for tensor in self._file.graph.initializer}
        self._names = self._stored_names()
        self.stock: Weights = {name: self._read(kept) for name, kept in self._names.items()}
        count = len({found[0] for name in self.stock if (found := re.search(r"layer\.\d+", name))})
        layers = [f"encoder.layer.{number}." for number in range(count)]
        self._fixed, self._tuned = layers[:-_TUNED_LAYERS], layers[-_TUNED_LAYERS:]
        self.tuned: Weights = {
            name: weight.clone().requires_grad_()
            for name, weight in self.stock.items()
            if name.startswith(tuple(self._tuned))
        }

    def __call__(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """A vector for each token: from the tuned weights, and from the stock ones."""
        with torch.no_grad():
            shared = _layers(self.stock, self._fixed, self._embed(ids), mask)
            stock = _layers(self.stock, self._tuned, shared, mask)
        return _layers(self.tuned, self._tuned, shared, mask), stock

    def save(self, path: str, seed: int) -> None:
        chance = np.random.default_rng(seed)
        for name, weight in self.tuned.items():
            kept, values = self._names[name], weight.detach().numpy()
            if kept.endswith("_quantized"):
                scale, zero = self._quantization(kept)
                old = self._array(kept)
                # Most changes are under half a step, and rounding to the nearest would undo them.
                steps = np.floor(values / scale + zero + chance.random(values.shape))
                values = np.clip(steps, old.min(), old.max()).astype(old.dtype)
            self._stored[kept].CopyFrom(numpy_helper.from_array(values, kept))
        with open(path, "wb") as file:
            file.write(self._file.SerializeToString())

    def _stored_names(self) -> dict[str, str]:
        """The export numbered the matrices, so each is named after the node that uses it."""
        names = {
            name.removesuffix("_quantized"): name
            for name in self._stored
            if name.endswith((".weight", ".bias", ".weight_quantized"))
        }
        for node in self._file.graph.node:
            if node.op_type == "MatMulInteger" and node.input[1] in self._stored:
                names[".".join([*node.name.split("/")[1:-1], "weight"])] = node.input[1]
        return names

    def _array(self, name: str) -> np.typing.NDArray[np.float32]:
        return np.array(numpy_helper.to_array(self._stored[name]))

    def _quantization(self, name: str) -> list[np.typing.NDArray[np.float32]]:
        stem = name.removesuffix("quantized")
        return [self._array(stem + part).astype(np.float32) for part in ("scale", "zero_point")]

    def _read(self, name: str) -> Tensor:
        values = self._array(name).astype(np.float32)
        if name.endswith("_quantized"):
            scale, zero = self._quantization(name)
            values = (values - zero) * scale
        return torch.from_numpy(values)

    def _embed(self, ids: Tensor) -> Tensor:
        words, places, types = (
            self.stock[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        return _norm(self.stock, "embeddings", words[ids] + places[: ids.shape[1]] + types[0])


def _layers(weights: Weights, layers: list[str], state: Tensor, mask: Tensor) -> Tensor:
    for layer in layers:
        parts = ("query", "key", "value")
        joined = (_dense(weights, f"{layer}attention.self.{part}", state) for part in parts)
        query, key, value = (
            torch.unflatten(each, -1, (-1, _HEAD_SIZE)).transpose(1, 2) for each in joined
        )
        heads = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None, :])
        state = _add_and_norm(
            weights, f"{layer}attention.output", heads.transpose(1, 2).flatten(2), state
        )
        wide = functional.gelu(_dense(weights, f"{layer}intermediate.dense", state))
        state = _add_and_norm(weights, f"{layer}output", wide, state)
    return state


def _add_and_norm(weights: Weights, name: str, new: Tensor, state: Tensor) -> Tensor:
    return _norm(weights, name, state + _dense(weights, f"{name}.dense", new))


def _dense(weights: Weights, name: str, state: Tensor) -> Tensor:
    return functional.linear(state, weights[f"{name}.weight"].T, weights[f"{name}.bias"])


def _norm(weights: Weights, name: str, state: Tensor) -> Tensor:
    gain, bias = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
    return functional.layer_norm(state, gain.shape, gain, bias, _EPSILON)
