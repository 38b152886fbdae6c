"""How typical of the corpus each document is (Burkhardt et al., Eq. 4)."""

from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from highlit.learn.baselines.reading import Reader
from highlit.learn.protocol import Floats
from highlit.text.corpus import Corpus

SHARPNESS = 3.0  # β
OWN_SHARE = 0.8  # λ


def density(corpus: Corpus) -> Floats:
    """Z(x) of every document, scaled so that the densest has 1."""
    logs = corpus.feature("kl-density", lambda: log_density(Reader().read(corpus).counts))
    return np.asarray(np.exp(logs - logs.max()))


def log_density(counts: Any) -> Floats:
    """log Z(x) less a constant. The mean KL divergence over all pairs collapses to one sparse product."""
    if not counts.nnz:
        return np.zeros(counts.shape[0])
    own = normalize(counts.astype(float), norm="l1")
    typical = own.sum(axis=0) / own.sum()
    overall = counts.sum(axis=0) / counts.sum()
    own.data = np.log1p(OWN_SHARE * own.data / ((1 - OWN_SHARE) * overall[own.indices]))
    return np.asarray(SHARPNESS * (own @ typical))
