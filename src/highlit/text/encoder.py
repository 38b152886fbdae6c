"""Pretrained sentence encoders, by their name on Hugging Face or their folder."""

import json
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import groupby
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from highlit.errors import InputError
from highlit.text import backends
from highlit.text.vector_cache import VectorCache

SETTINGS, POOLING, WEIGHTS = ("config.json", "tokenizer.json"), "1_Pooling/config.json", "model.safetensors"
_LOADING = Lock()


def encode(model: str, texts: Sequence[str]) -> NDArray[np.float16]:
    """A unit vector for each text. The model is loaded only if some text is not in the cache."""
    if not texts:
        return compute(model, texts)
    store = vector_cache(model)
    known = store.get(texts)
    if missing := [text for text in dict.fromkeys(texts) if text not in known]:
        fresh = dict(zip(missing, compute(model, missing), strict=True))
        store.put(fresh)
        known |= fresh
    return np.array([known[text] for text in texts])


def compute(model: str, texts: Sequence[str]) -> NDArray[np.float16]:
    """As `encode`, without the cache."""
    if not texts:
        return np.zeros((0, 0), np.float16)
    with _LOADING:
        encoder = _load(model)
    return encoder(texts)


def vector_cache(model: str) -> VectorCache:
    weights = Path(model) / WEIGHTS
    # A folder's model can be trained again under the same name.
    return VectorCache(f"{weights.resolve()} {weights.stat().st_mtime_ns}" if weights.is_file() else model)


class _Encoder:
    def __init__(self, folder: Path, name: str) -> None:
        from tokenizers import Tokenizer

        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(510)
        self.network, self.batch_tokens = backends.load(folder)
        pooling = folder / POOLING
        self.first_token = pooling.exists() and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token")
        # The E5 family was trained with this prefix on every text that is used as a feature.
        self.prefix = "query: " if re.search(r"\be5\b", Path(name).name.lower()) else ""

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float16]:
        from joblib import cpu_count

        clean = [self.prefix + text.encode("utf-8", "replace").decode() for text in texts]
        ids = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(clean)]
        order = sorted(range(len(ids)), key=lambda i: len(ids[i]))
        batches = [
            np.array(same[i : i + size], np.int64)
            for length, group in groupby((ids[i] for i in order), len)
            for same, size in [(list(group), max(1, self.batch_tokens // length))]
            for i in range(0, len(same), size)
        ]
        with ThreadPoolExecutor(cpu_count()) as threads:
            return np.concatenate(list(threads.map(self.pool, batches)))[np.argsort(order)]

    def pool(self, ids: NDArray[np.int64]) -> NDArray[np.float16]:
        states = self.network(ids)
        vectors = states[:, 0] if self.first_token else states.mean(axis=1)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float16)


@cache
def _load(model: str) -> _Encoder:
    try:
        return _Encoder(_folder(model), model)
    except InputError:
        raise
    except Exception as error:  # the hub, the tokenizer and the runtimes share no base class
        cause = next(iter(str(error).splitlines()), type(error).__name__)
        raise InputError(f"The encoder {model!r} cannot be loaded: {cause}") from error


def _folder(model: str) -> Path:
    from huggingface_hub import snapshot_download

    if folder := at_hand(model):
        return folder
    # The weights come last, so that having them shows that no optional file is still to come.
    snapshot_download(model, allow_patterns=[*SETTINGS, POOLING])
    return Path(snapshot_download(model, allow_patterns=[*SETTINGS, POOLING, WEIGHTS]))


def at_hand(model: str) -> Path | None:
    """The model's folder, if it is one or if an earlier download was completed."""
    if Path(model).is_dir():
        return Path(model)
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        found = [try_to_load_from_cache(model, name) for name in (*SETTINGS, WEIGHTS)]
    except HFValidationError:
        raise InputError(f"The encoder {model!r} is neither a folder nor a name on Hugging Face.") from None
    return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None
