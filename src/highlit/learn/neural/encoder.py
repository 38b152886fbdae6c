"""A pretrained Hugging Face encoder, fine-tuned with the public misattribution loss."""

import json
import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import CONFIG_MAPPING, AutoModel, AutoTokenizer, PretrainedConfig
from transformers.models.auto import modeling_auto as kinds

from highlit.errors import InputError
from highlit.learn.baselines.reading import Marks
from highlit.learn.baselines.taught import Taught
from highlit.learn.neural.learner import TorchLearner, in_order, probabilities
from highlit.learn.neural.losses import grad_x_input, misattribution_loss
from highlit.learn.neural.noise import Dense, Noise
from highlit.learn.neural.options import EncoderOptions
from highlit.learn.neural.training import Loss, Schedule, shuffled_batches, train
from highlit.learn.protocol import Floats, Rows, State
from highlit.records import Record
from highlit.text.corpus import Corpus

SCHEDULE = Schedule(epochs=3, batch_size=4, rate=5e-5, min_steps=40, clip=1.0)
LOGIT_SCALE = 100.0
"""The features have unit length and the rate suits pretrained weights, so a new head needs a larger step."""
DOCUMENTS_AT_ONCE = 16
MAX_LAYERS = 500
TEXT_MODELS = {
    *kinds.MODEL_FOR_MASKED_LM_MAPPING_NAMES,
    *kinds.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
    *kinds.MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING_NAMES,
}
LOADING: dict[str, Any] = {
    "attn_implementation": "eager",  # fused attention has no second derivative
    "dtype": torch.float32,
    "trust_remote_code": False,
}


class Tuned(nn.Module):
    """The mean of the encoder's token states, normalised, under a linear layer."""

    def __init__(self, encoder: Any, classes: int, noise: Noise) -> None:
        super().__init__()
        self.encoder = encoder
        self.encoder.get_input_embeddings().requires_grad_(False)
        self.output = Dense(encoder.config.hidden_size, classes, noise, gain=0.01)

    def train(self, mode: bool = True) -> "Tuned":
        """The encoder's dropout stays off, as it would draw from PyTorch's global generator."""
        return super().train(False)

    def forward(self, ids: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """The logits, and the first layer's input.

        That input is what to attribute to: before the embeddings' layer norm, a token's length has no effect.
        """
        vectors = self.encoder.get_input_embeddings()(ids).requires_grad_()
        found = self.encoder(inputs_embeds=vectors, attention_mask=real, output_hidden_states=True)
        pooled = nn.functional.normalize((found.last_hidden_state * real[..., None]).sum(1))
        return self.output(LOGIT_SCALE * pooled), found.hidden_states[0]


class DualEncoder(TorchLearner[EncoderOptions]):
    options_type = EncoderOptions
    documents_for_top_words = 10
    tokenizer: Any

    def _fit(self, taught: Taught) -> None:
        pretrained, noise = self._load(), Noise(self.seed)
        schedule, targets = self.options.adjust(SCHEDULE), self.options.targets(self.reader.screening)
        pieces = [self._pieces(taught.corpus.records[row]) for row in taught.rows]
        lengths = np.array([len(ids) for ids, _ in pieces])

        def epoch(model: Tuned, _number: int) -> Iterator[Loss]:
            for chosen in shuffled_batches(lengths, schedule.batch_size, noise):
                ids, real = self._padded([pieces[i][0] for i in chosen])
                marks, _ = self._padded([_marked(pieces[i][1], taught.marks[i]) for i in chosen])
                labels = self._tensor(taught.labels[chosen])
                logits, vectors = model(ids, real)
                loss = cross_entropy(logits, labels)
                if marks.any():
                    scores = logits.gather(1, labels[:, None])
                    loss = loss + misattribution_loss(scores, vectors, marks, real, **targets)
                yield Loss(loss)

        self.model = train(
            lambda: Tuned(deepcopy(pretrained), len(self.classes), noise).to(self.device), epoch, schedule
        )

    def _load(self) -> Any:
        name = self.options.model
        try:
            config = _config(PretrainedConfig.get_config_dict(name)[0])
            encoder = AutoModel.from_pretrained(name, config=config, use_safetensors=True, **LOADING)
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot load the encoder {name!r}: {str(error).splitlines()[0]}") from None
        self.tokenizer = tokenizer.backend_tokenizer
        self.tokenizer.no_padding()
        limits = self.options.max_tokens, tokenizer.model_max_length, encoder.config.max_position_embeddings
        self.tokenizer.enable_truncation(min(limits))
        self.layout = {
            "config": encoder.config.to_json_string(use_diff=False),
            "tokenizer": self.tokenizer.to_str(),
        }
        return encoder

    def _build(self, noise: Noise) -> Tuned:
        config = _config(json.loads(self.layout["config"]))
        return Tuned(AutoModel.from_config(config, **LOADING), len(self.classes), noise)  # type: ignore[no-untyped-call]

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self.tokenizer = Tokenizer.from_str(self.layout["tokenizer"])
        self.tokenizer.no_padding()

    def _pieces(self, record: Record) -> tuple[Rows, Rows]:
        """The encoder's tokens, and for each the word of `reader.tokens` that it overlaps, or -1."""
        letters = list(f"{record.title}\n{record.text}".encode(errors="replace").decode())
        offsets, owners = {"title": 0, "text": len(record.title) + 1}, np.full(len(letters) + 1, -1)
        for field, start, end, _ in self.reader.struck_tokens(record):
            letters[offsets[field] + start : offsets[field] + end] = " " * (end - start)
        for number, (field, start, end, _) in enumerate(self.reader.tokens(record)):
            owners[offsets[field] + start : offsets[field] + end] = number
        encoding = self.tokenizer.encode("".join(letters))
        return np.array(encoding.ids or [0]), owners[[end - 1 for _, end in encoding.offsets] or [-1]]

    def _padded(self, rows: Sequence[Rows]) -> tuple[Tensor, Tensor]:
        tensors = [self._tensor(row.astype(np.int64)) for row in rows]
        return pad_sequence(tensors, True), pad_sequence(list(map(torch.ones_like, tensors)), True)

    @torch.no_grad()
    def _probabilities(self, corpus: Corpus, rows: Rows, *, sampled: bool) -> Floats:
        ids = [self._pieces(corpus.records[row])[0] for row in rows]
        order = np.argsort([len(own) for own in ids], kind="stable")
        parts = np.split(order, range(DOCUMENTS_AT_ONCE, len(order), DOCUMENTS_AT_ONCE))
        logits = [self.model(*self._padded([ids[i] for i in part]))[0] for part in parts]
        return probabilities(in_order(parts, logits)[None])

    def _word_weights(self, corpus: Corpus, row: int, label: int) -> Floats:
        ids, owners = self._pieces(corpus.records[row])
        with torch.enable_grad():
            logits, vectors = self.model(*self._padded([ids]))
            shares = grad_x_input(logits[:, label], vectors)[0].detach().softmax(0).cpu().numpy()
        words = len(self.reader.read(corpus).documents[row])
        return np.bincount(owners + 1, shares, minlength=words + 1)[1:].astype(float)


def _config(settings: dict[str, Any]) -> PretrainedConfig:
    """A plain text model's settings, less those that name code to fetch. They may be a stranger's.

    Models that wrap others are refused, as some download their parts while they are built.
    """
    kind = settings.get("model_type")
    if kind not in TEXT_MODELS or CONFIG_MAPPING[kind].sub_configs:
        raise ValueError(f"it is not a plain text encoder (its model_type is {kind!r})")
    if any("layers" in name and isinstance(n, int) and n > MAX_LAYERS for name, n in settings.items()):
        raise ValueError(f"it has over {MAX_LAYERS} layers")
    unwanted = re.compile(r"_.*|.*_implementation|auto_map|num_labels|model_type").fullmatch
    return CONFIG_MAPPING[kind](**{name: value for name, value in settings.items() if not unwanted(name)})


def _marked(owners: Rows, marks: Marks) -> Rows:
    return np.append(marks, False)[owners].astype(np.int64)
