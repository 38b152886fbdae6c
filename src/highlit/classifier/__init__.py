"""highlit as a scikit-learn estimator."""

from highlit.classifier.estimator import Classifier

__all__ = ["Classifier"]
