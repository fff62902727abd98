"""The training loop: a contrastive loss with in-batch and hard negatives."""

import os
import shutil
from collections.abc import Sequence
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from scar_tools.curation.training.encoder.network import Network
from scar_tools.curation.training.encoder.pairs import Triple
from scar_tools.errors import ScarError
from scar_tools.progress import progress
from scar_tools.recall.encoder.locations import HUB_NAME, MODEL_FILE, TOKENIZER_FILE
from scar_tools.recall.encoder.model import Encoder
from scar_tools.recall.encoder.rerank import WHOLE_SHARE
from scar_tools.text.decode import encodable
from scar_tools.text.vocabulary import EMPTY_WORDS

_BATCH = 16
_TASK_TOKENS = 48
_PASSAGE_TOKENS = 64
_LEARNING_RATE = 1e-4
_WARMUP_SHARE = 0.1
_LOGIT_SCALE = 20.0
_DRIFT_PENALTY = 100.0
_LEAST_AGREEMENT = 0.95


class _Texts(NamedTuple):
    vectors: Tensor  # by text and token
    present: Tensor  # the tokens that are not padding
    meaningful: Tensor  # those that recall matches one by one


def fine_tune(stock: str, target: str, triples: Sequence[Triple], seed: int) -> None:
    """Write a tuned copy of the encoder in the folder `stock` to the new folder `target`."""
    tokenizer = Tokenizer.from_file(os.path.join(stock, TOKENIZER_FILE))
    tokenizer.enable_padding()
    network = _network(stock, tokenizer)
    weights = list(network.tuned.values())
    optimizer = torch.optim.Adam(weights)
    batches = [triples[start : start + _BATCH] for start in range(0, len(triples), _BATCH)]
    for step, batch in enumerate(progress(batches, "Fine-tuning")):
        done = (step + 0.5) / len(batches)
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(done / _WARMUP_SHARE, 1 - done)
        optimizer.zero_grad()
        torch.autograd.backward(_loss(network, tokenizer, batch))
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
    os.makedirs(target)
    network.save(os.path.join(target, MODEL_FILE), seed)
    shutil.copyfile(os.path.join(stock, TOKENIZER_FILE), os.path.join(target, TOKENIZER_FILE))


def _network(stock: str, tokenizer: Tokenizer) -> Network:
    """Load the installed encoder, and check that `Network` reproduces its output."""
    probe = "Retry the webhook after a timeout."
    try:
        network = Network(os.path.join(stock, MODEL_FILE))
        ours = _mean_pooled(_encode(network, tokenizer, [probe], _TASK_TOKENS)[1])[0]
        if ours.numpy() @ Encoder(stock).embed([probe]).whole >= _LEAST_AGREEMENT:
            return network
    except (KeyError, RuntimeError, ValueError):
        pass
    raise ScarError(f"only {HUB_NAME} can be fine-tuned", "`scar encoder install` fetches it")


def _loss(network: Network, tokenizer: Tokenizer, batch: Sequence[Triple]) -> Tensor:
    texts = [triple.right for triple in batch] + [triple.wrong for triple in batch]
    owners = [triple.lessons[side] for side in (0, 1) for triple in batch]
    tasks = _encode(network, tokenizer, [triple.task for triple in batch], _TASK_TOKENS)
    passages = _encode(network, tokenizer, texts, _PASSAGE_TOKENS)
    tuned, stock = map(_similarities, tasks, passages)
    also_right = torch.tensor([[name in triple.answers for name in owners] for triple in batch])
    scores = (tuned * _LOGIT_SCALE).masked_fill(also_right.fill_diagonal_(False), -torch.inf)
    # Recall's floor was set for the stock model, so right answers must stay as high as they were.
    drift = tuned.diagonal().mean() - stock.diagonal().mean()
    return (
        functional.cross_entropy(scores, torch.arange(len(batch))) + _DRIFT_PENALTY * drift.square()
    )


def _encode(network: Network, tokenizer: Tokenizer, texts: list[str], most: int) -> list[_Texts]:
    """Return the texts' token vectors from the tuned weights and from the stock ones."""
    tokenizer.enable_truncation(most)
    found = tokenizer.encode_batch([encodable(text) for text in texts])
    present = torch.tensor([one.attention_mask for one in found]).bool()
    meaningful = torch.tensor(
        [[t.lstrip("#").isalnum() and t not in EMPTY_WORDS for t in one.tokens] for one in found]
    )
    meaningful[:, 0] |= ~meaningful.any(dim=1)
    outputs = network(torch.tensor([one.ids for one in found]), present)
    return [_Texts(vectors, present, meaningful) for vectors in outputs]


def _similarities(tasks: _Texts, passages: _Texts) -> Tensor:
    """Return recall's similarity for each task and each passage."""
    units = (functional.normalize(texts.vectors, dim=-1) for texts in (tasks, passages))
    products = torch.einsum("tid,pjd->tpij", *units)
    best = products.masked_fill(~passages.meaningful[None, :, None, :], -1).amax(dim=-1)
    counted = tasks.meaningful[:, None, :]
    by_token = (best * counted).sum(dim=-1) / counted.sum(dim=-1)
    return (
        WHOLE_SHARE * (_mean_pooled(tasks) @ _mean_pooled(passages).T)
        + (1 - WHOLE_SHARE) * by_token
    )


def _mean_pooled(texts: _Texts) -> Tensor:
    return functional.normalize((texts.vectors * texts.present[..., None]).sum(dim=1), dim=-1)
