"""A stand-in for a pretrained encoder: a one-layer BERT with random weights, which reads letter by letter."""

import json
import string

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

WIDTH = 16
PIECES = ["[UNK]", "[CLS]", *string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
CONFIG = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "hidden_size": WIDTH,
    "intermediate_size": WIDTH,
    "vocab_size": len(PIECES),
    "max_position_embeddings": 512,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "layer_norm_eps": 1e-12,
}


def write(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps(CONFIG))
    save_file(_weights(np.random.default_rng(0)), folder / "model.safetensors")
    tokenizer = Tokenizer(models.WordPiece({piece: i for i, piece in enumerate(PIECES)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing(single="[CLS] $A", special_tokens=[("[CLS]", 1)])
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def _weights(rng):
    layer = "encoder.layer.0"
    tables = {"word": len(PIECES), "position": 512, "token_type": 2}
    weights = {
        f"embeddings.{name}_embeddings.weight": rng.normal(size=(n, WIDTH)) for name, n in tables.items()
    }
    dense = ["attention.output.dense", "intermediate.dense", "output.dense"]
    for name in [*(f"attention.self.{part}" for part in ("query", "key", "value")), *dense]:
        weights[f"{layer}.{name}.weight"] = rng.normal(scale=0.2, size=(WIDTH, WIDTH))
        weights[f"{layer}.{name}.bias"] = rng.normal(scale=0.2, size=WIDTH)
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"] = (
            np.ones(WIDTH),
            np.zeros(WIDTH),
        )
    return {name: array.astype(np.float32) for name, array in weights.items()}
