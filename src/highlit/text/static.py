"""Static word vectors, which come with wordllama's wheel and need no download."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def word_vectors(texts: Sequence[str]) -> NDArray[np.float32]:
    """The mean of the vectors of each word's, or longer text's, pieces."""
    tokenizer, table = _model()
    clean = [text.encode("utf-8", "replace").decode() for text in texts]
    pieces = [encoding.ids for encoding in tokenizer.encode_batch_fast(clean, add_special_tokens=False)]
    sizes = np.array([len(ids) for ids in pieces], int)
    shares = np.repeat(1 / np.maximum(sizes, 1), sizes).astype(np.float32)
    ids = np.fromiter(chain.from_iterable(pieces), np.int64)
    return np.asarray(
        csr_array((shares, ids, np.cumsum([0, *sizes])), shape=(len(texts), len(table))) @ table
    )


@cache
def _model() -> tuple[Any, NDArray[np.float32]]:
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    # Read as files: importing wordllama is slow, and its loader goes to the network.
    locate = distribution("wordllama").locate_file
    tokenizer = Tokenizer.from_file(str(locate("wordllama/tokenizers/l2_supercat_tokenizer_config.json")))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    (table,) = load_file(str(locate("wordllama/weights/l2_supercat_256.safetensors"))).values()
    return tokenizer, table.astype(np.float32)
