"""Lessons as the encoder sees them, made once and kept by the digest of their text."""

import os
from collections.abc import Callable, Iterator, Mapping

from scar_tools.brain.cache import digest
from scar_tools.progress import progress
from scar_tools.recall.encoder import model
from scar_tools.recall.encoder.locations import MODEL_FILE, TOKENIZER_FILE
from scar_tools.recall.store import Store, StoreFile

_FORMAT = 1  # raise it when the same passages would be stored differently
_SAVED_EVERY = 20  # so that an interrupted run keeps most of its work
_MOST_THREADS = 8
_SPARE = 200  # vectors kept beyond twice the brain, for other branches


def model_stamp(folder: str) -> int:
    files = [os.stat(os.path.join(folder, name)) for name in (MODEL_FILE, TOKENIZER_FILE)]
    return digest((_FORMAT, [(status.st_size, status.st_mtime_ns) for status in files]))


class Vectors:
    """A loaded encoder with its lessons' vectors. With no `path` they are kept only in memory."""

    def __init__(self, folder: str, path: str | None) -> None:
        self.stamp = model_stamp(folder)
        self._encoder = model.Encoder(folder)
        self._path = path
        self._file = StoreFile()
        self._known: dict[int, tuple[bytes, bytes]] = {}

    def prepare(self, texts: Mapping[int, Callable[[], list[str]]], most: int | None) -> bool:
        """Embed up to `most` of the texts, by digest, that have no vector. True if all have one."""
        if self._known.keys() >= texts.keys():
            return True
        self._file.use(self._path, lambda store: self._load(store, texts))
        missing = [text for text in texts if text not in self._known]
        waiting = missing[:most]
        if waiting:
            self._embed_all(waiting, texts)
            self._file.use(self._path, lambda store: self._prune(store, texts))
        return len(waiting) == len(missing)

    def embed(self, task: str) -> model.Embedding:
        return self._encoder.embed([task])

    def whole(self, task: model.Embedding, texts: list[int]) -> list[float]:
        return model.whole_similarities(task, [self._known[text][0] for text in texts])

    def by_token(self, task: model.Embedding, text: int) -> float:
        return model.token_similarity(task, self._known[text][1])

    def _embed_all(self, waiting: list[int], texts: Mapping[int, Callable[[], list[str]]]) -> None:
        from concurrent.futures import ThreadPoolExecutor

        def embedded() -> Iterator[None]:
            for start in range(0, len(waiting), _SAVED_EVERY):
                batch = waiting[start : start + _SAVED_EVERY]
                embeddings = pool.map(self._encoder.embed, [texts[text]() for text in batch])
                for text, embedding in zip(batch, embeddings, strict=True):
                    self._known[text] = model.pack(embedding)
                    yield
                self._save(batch)

        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            for _ in progress(embedded(), "Embedding lessons", len(waiting)):
                pass

    def _key(self, text: int) -> str:
        return f"{self.stamp:x}:{text:x}"

    def _load(self, store: Store, texts: Mapping[int, object]) -> None:
        with store.transaction():
            for text in texts.keys() - self._known.keys():
                if stored := store.get(self._key(text)):
                    self._known[text] = stored

    def _save(self, texts: list[int]) -> None:
        def write(store: Store) -> None:
            with store.transaction(write=True):
                store.put((self._key(text), self._known[text]) for text in texts)

        self._file.use(self._path, write)

    def _prune(self, store: Store, texts: Mapping[int, object]) -> None:
        with store.transaction(write=True):
            stored = store.stored_keys()
            if len(stored) > 2 * len(texts) + _SPARE:
                store.remove(set(stored) - set(map(self._key, texts)))
