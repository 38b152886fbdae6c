"""The methods that users can name, and what is known of each without loading it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from highlit.errors import InputError, needs_extra, pick

if TYPE_CHECKING:
    from highlit.learn.protocol import Learner


@dataclass(frozen=True)
class Method:
    """`path` is "module:Class". The app trains `slow` ones in a thread; `stochastic` ones can be sampled.

    A `deep` one reads the encoder's vectors of sentences, so the corpus is worth preparing for it.
    """

    path: str
    summary: str
    slow: bool = False
    stochastic: bool = False
    extra: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    deep: bool = False


def _network(path: str, summary: str, *, stochastic: bool = False, **options: Any) -> Method:
    return Method(f"highlit.learn.neural.{path}", summary, True, stochastic, "neural", options)


def _baseline(path: str, summary: str, *, stochastic: bool = False) -> Method:
    return Method(f"highlit.learn.baselines.{path}", summary, slow=True, stochastic=stochastic)


PAPER_METHODS: dict[str, Method] = {
    "dual-cnn": _network("dual:DualCNN", "A CNN that learns from highlights (Sastry)."),
    "dual-gru": _network("dual:DualGRU", "A GRU with attention that learns from highlights (Sastry)."),
    "dual-encoder": _network(
        "encoder:DualEncoder", "A pretrained encoder, fine-tuned on labels and highlights."
    ),
    "dual-vae": _network(
        "dual_vae:DualVAE", "Learns from highlights and unlabelled text, and finds topics.", stochastic=True
    ),
    "dirichlet-vae": _network(
        "dirichlet_vae:DirichletVAE",
        "Learns from unlabelled text too, and finds topics (Burkhardt).",
        stochastic=True,
    ),
    "supervised-vae": _network(
        "dirichlet_vae:SupervisedVAE", "dirichlet-vae on labelled text alone.", stochastic=True
    ),
    "mc-dropout-cnn": _network("bayesian:DropoutCNN", "A CNN sampled by dropout.", stochastic=True),
    "bbb-cnn": _network(
        "bayesian:BackpropCNN", "A CNN with uncertain weights (Bayes by Backprop).", stochastic=True
    ),
    "nb-em": _baseline("naive_bayes:NaiveBayesEM", "Naive Bayes that learns from unlabelled text too."),
    "nb-em-qbc": _baseline(
        "naive_bayes:NaiveBayesCommittee", "nb-em with a committee to query by.", stochastic=True
    ),
    "sharma-rationales": _baseline(
        "sharma:SharmaRationales", "Tf-idf that shrinks the words not highlighted."
    ),
    "scaled-input": _network("dual:ScaledInput", "A network that shrinks the words not highlighted."),
    "ross-penalty": _network("dual:RossPenalty", "A CNN penalised for gradients outside the highlights."),
    "labels-only": _network("dual:LabelsOnly", "Either of Sastry's networks, ignoring highlights."),
    "mu-only": _network("dual:DualCNN", "dual-cnn without its Γ term.", gamma="none"),
    "gamma-only": _network(
        "dual:DualCNN", "dual-cnn with its Γ term alone.", attribution="none", gamma="masked"
    ),
    "no-proxy": _network("dual:DualCNN", "dual-cnn without its proxy network.", attribution="pooled"),
    "attention-only": _network(
        "dual:DualGRU", "dual-gru with highlights on its attention alone.", attribution="none"
    ),
    "gru-full": _network(
        "dual:DualGRU", "dual-gru with attributions through all later states.", attribution="full"
    ),
    "gru-released": _network(
        "dual:DualGRU", "dual-gru with the cell of Sastry's released code.", cell="released"
    ),
}
METHODS: dict[str, Method] = {
    "default": Method(
        "highlit.learn.default:DefaultLearner",
        "Words, word pairs and a sentence encoder; learns at once.",
        deep=True,
    ),
    **PAPER_METHODS,
}


def make(name: str, seed: int = 0, options: Mapping[str, Any] | None = None) -> "Learner":
    kind, given = _learner_class(name), plain_options(options)
    if given and not option_names(name):
        raise InputError(f"Unknown option {next(iter(given))!r}. The method {name!r} takes none.")
    return cast("Learner", kind(seed, **{**METHODS[name].options, **given}))


def option_names(name: str) -> list[str]:
    kind = _learner_class(name)
    return list(kind.options_type.model_fields) if hasattr(kind, "options_type") else []


def plain_options(options: Mapping[str, Any] | None) -> dict[str, Any]:
    """A user's options, with paths as strings and NumPy's values as Python's."""
    if not isinstance(options, Mapping | None):
        raise InputError(f"options must be a dict, such as {{'schedule': 'quick'}}, not {options!r:.60}.")
    return {str(name): _plain(value) for name, value in (options or {}).items()}


def _learner_class(name: str) -> Any:
    method = pick(METHODS, name, "method")
    module, _, attribute = method.path.partition(":")
    with needs_extra(method.extra or "all", f"The method {name!r}"):
        return getattr(import_module(module), attribute)


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value
