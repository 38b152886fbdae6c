"""An encoder that needs no model."""

import threading
import zlib

import numpy as np

from highlit import InputError

MODEL = "invented/model"


class Encoder:
    """Stands in for a pretrained model. It waits while `go` is clear."""

    def __init__(self):
        self.texts, self.go = [], threading.Event()
        self.go.set()

    def __call__(self, texts):
        assert self.go.wait(30)
        self.texts += texts
        vectors = np.array(
            [np.random.default_rng(zlib.crc32(text.encode())).normal(size=8) for text in texts]
        )
        return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float16)

    def load(self, model):
        if model != MODEL:
            raise InputError(f"The encoder {model!r} cannot be loaded.")
        return self
