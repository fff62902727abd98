"""A sentence encoder in ONNX form. Importing this module needs the `encoder` extra."""

import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from scar_tools.recall.encoder.locations import MODEL_FILE, TOKENIZER_FILE, load_onnxruntime
from scar_tools.text.decode import encodable
from scar_tools.text.vocabulary import EMPTY_WORDS, everyday_terms
from scar_tools.text.words import stem

Floats = NDArray[np.float32]

_MOST_TOKENS = 256
_EVERYDAY_WEIGHT = 0.5
# A unit vector's product with its own signs, over the root of its size, when its values are normal.
_SIGN_AGREEMENT = 0.8


class Embedding(NamedTuple):
    """A text as one unit vector, and as one for each of its distinct meaningful tokens."""

    whole: Floats
    tokens: Floats
    weights: list[float]  # how much each token counts, when the text is a task


class Encoder:
    def __init__(self, folder: str) -> None:
        self._tokenizer = Tokenizer.from_file(os.path.join(folder, TOKENIZER_FILE))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        onnxruntime = load_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4  # a failure is raised, and reported once by the caller
        options.intra_op_num_threads = 1  # texts are short: a thread for each goes further
        self._session = onnxruntime.InferenceSession(
            os.path.join(folder, MODEL_FILE), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [given.name for given in self._session.get_inputs()]

    def embed(self, passages: Sequence[str]) -> Embedding:
        """Embed passages one by one: in a batch, a quantised model's outputs affect each other."""
        wholes = []
        by_token: dict[str, Floats] = {}
        for passage in passages:
            tokens, vectors = self._run(passage)
            wholes.append(_unit(vectors.mean(axis=0)))
            for token, vector in zip(tokens, _unit(vectors), strict=True):
                if token.lstrip("#").isalnum() and token not in EMPTY_WORDS:
                    by_token[token] = by_token.get(token, 0) + vector
        whole = _unit(np.sum(wholes, axis=0))
        by_token = by_token or {"": whole}
        weights = [_EVERYDAY_WEIGHT if stem(t) in everyday_terms() else 1.0 for t in by_token]
        return Embedding(whole, _unit(np.array(list(by_token.values()))), weights)

    def _run(self, text: str) -> tuple[list[str], Floats]:
        encoded = self._tokenizer.encode(encodable(text))
        ids = np.array([encoded.ids], dtype=np.int64)
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        output = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        if output.shape[:-1] != ids.shape or not np.isfinite(output).all():
            raise ValueError("the model's first output is not one vector for each token")
        return encoded.tokens, output[0].astype(np.float32)


def pack(embedding: Embedding) -> tuple[bytes, bytes]:
    """A lesson's embedding for the cache. Signs alone match tokens as well, in 1/32 of the room."""
    return embedding.whole.astype("<f4").tobytes(), np.packbits(embedding.tokens > 0).tobytes()


def whole_similarities(task: Embedding, packed: Sequence[bytes]) -> list[float]:
    lessons = np.frombuffer(b"".join(packed), dtype="<f4").reshape(-1, task.whole.size)
    return [float(value) for value in lessons @ task.whole]


def token_similarity(task: Embedding, packed: bytes) -> float:
    """The weighted mean, over the task's tokens, of the best similarity to a lesson token."""
    size = task.whole.size
    bits = np.unpackbits(np.frombuffer(packed, dtype=np.uint8))
    signs = bits[: bits.size // size * size].reshape(-1, size).astype(np.float32) * 2 - 1
    best = (task.tokens @ signs.T).max(axis=1) / (_SIGN_AGREEMENT * size**0.5)
    return float(np.average(best, weights=task.weights))


def _unit(vectors: Floats) -> Floats:
    length = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(length, 1e-9), dtype=np.float32)
