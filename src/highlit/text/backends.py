"""Run a pretrained encoder's folder: BERT models on ONNX Runtime, any other, or on a GPU, on PyTorch."""

import json
import shutil
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highlit.errors import needs_extra

Network = Callable[[NDArray[np.int64]], NDArray[np.float32]]
"""From token ids (texts, tokens), with no padding, to the state of every token."""


def load(folder: Path) -> tuple[Network, int]:
    """The network, and how many tokens a batch should hold."""
    config = json.loads((folder / "config.json").read_text("utf-8"))
    plain_bert = (
        config.get("model_type") == "bert"
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )
    if _has_gpu():
        return _torch(folder, "cuda"), 16_384
    return _onnx(folder, config) if plain_bert else _torch(folder, "cpu"), 384


def _has_gpu() -> bool:
    if not (shutil.which("nvidia-smi") and find_spec("torch") and find_spec("transformers")):
        return False  # known without the seconds that importing torch takes
    import torch

    return torch.cuda.is_available()


def _onnx(folder: Path, config: dict[str, Any]) -> Network:
    import onnxruntime
    from safetensors.numpy import load_file

    from highlit.text.graph import bert_graph

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a batch on each core beats all cores on one batch
    graph = bert_graph(load_file(folder / "model.safetensors"), config)
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def run(ids: NDArray[np.int64]) -> NDArray[np.float32]:
        positions = np.tile(np.arange(ids.shape[1], dtype=np.int64), (len(ids), 1))
        return np.asarray(session.run(None, {"ids": ids, "positions": positions})[0])

    return run


def _torch(folder: Path, device: str) -> Network:
    with needs_extra("neural", "This kind of encoder"):
        import torch
        from transformers import AutoModel

    model = AutoModel.from_pretrained(folder, use_safetensors=True, trust_remote_code=False).to(device).eval()

    def run(ids: NDArray[np.int64]) -> NDArray[np.float32]:
        with torch.inference_mode():
            return np.asarray(
                model(input_ids=torch.from_numpy(ids).to(device)).last_hidden_state.float().cpu()
            )

    return run
