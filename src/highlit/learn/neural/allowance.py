"""A bound on the memory that a saved model's description can claim."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

SPARE = 2**26
"""Numbers allowed beyond twice those saved, for buffers that are computed and not stored."""
LEAST_CHARGE = 2**14
"""What a small tensor counts for, so that a million tiny layers are refused too."""
_MAKERS = (torch.empty, torch.zeros, torch.ones, torch.full, torch.rand, torch.randn, torch.arange)


class Allowance(TorchFunctionMode):
    """Inside it, this thread can build only a network of about the size of `saved` numbers."""

    def __init__(self, saved: int) -> None:
        self.left = 2 * saved + SPARE

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if func in _MAKERS:
            self.left -= max(LEAST_CHARGE, func(*args, **kwargs | {"device": "meta"}).numel())
            if self.left < 0:
                raise ValueError("it describes a larger network than it holds")
        return func(*args, **kwargs)
