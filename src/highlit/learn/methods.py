"""The methods that users can name."""

from collections.abc import Mapping
from importlib import import_module
from inspect import signature
from typing import TYPE_CHECKING, Any, cast

from highlit.errors import InputError, needs_extra, pick
from highlit.learn.method import Method
from highlit.learn.paper_methods import PAPER_METHODS

if TYPE_CHECKING:
    from highlit.learn.protocol import Learner

METHODS: dict[str, Method] = {
    "default": Method(
        "highlit.learn.default:DefaultLearner", "Words, word pairs and a sentence encoder; learns at once."
    ),
    **PAPER_METHODS,
}


def make(name: str, seed: int = 0, options: Mapping[str, Any] | None = None) -> "Learner":
    method = pick(METHODS, name, "method")
    module, _, attribute = method.path.partition(":")
    with needs_extra(method.extra or "all", f"The method {name!r}"):
        factory = getattr(import_module(module), attribute)
    settings = {**method.options, **(options or {})}
    try:
        signature(factory).bind(seed=seed, **settings)
    except TypeError as error:
        raise InputError(f"The method {name!r} {error}.") from None
    return cast("Learner", factory(seed=seed, **settings))
