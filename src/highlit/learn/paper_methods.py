"""The papers' methods, by name. docs/methods.md describes them and their options."""

from typing import Any

from highlit.learn.method import Method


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
        "topical:DualVAE", "Learns from highlights and unlabelled text, and finds topics.", stochastic=True
    ),
    "dirichlet-vae": _network(
        "topical:DirichletVAE",
        "Learns from unlabelled text too, and finds topics (Burkhardt).",
        stochastic=True,
    ),
    "supervised-vae": _network(
        "topical:SupervisedVAE", "dirichlet-vae on labelled text alone.", stochastic=True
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
