"""What users may set on the networks."""

from dataclasses import replace
from typing import Literal, Self

import torch
from pydantic import Field, model_validator

from highlit.errors import InputError
from highlit.learn.baselines.options import Options
from highlit.learn.neural.training import Schedule


class TrainingOptions(Options):
    epochs: int | None = Field(default=None, ge=1)
    rate: float | None = Field(default=None, gt=0)
    batch_size: int | None = Field(default=None, ge=1)
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"

    def adjust(self, schedule: Schedule) -> Schedule:
        """The schedule with what the user set. A given number of epochs is not extended."""
        given = self.model_dump(include={"epochs", "rate", "batch_size"}, exclude_none=True)
        return replace(schedule, **given, min_steps=0 if self.epochs else schedule.min_steps)

    def torch_device(self) -> torch.device:
        present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
        name = next(filter(present.get, present)) if self.device == "auto" else self.device
        if not present[name]:
            raise InputError(f"PyTorch finds no {name} device here. Set device to 'auto' or 'cpu'.")
        return torch.device(name)


class ScheduleOptions(TrainingOptions):
    schedule: Literal["paper", "quick"] = "paper"


class ShareOptions(Options):
    """ρ and τ. Left unset, they are 0.9 and 0.8, or 0.5 and 0.4 in screening."""

    highlight_share: float | None = Field(default=None, gt=0, le=1)
    token_cap: float | None = Field(default=None, gt=0, le=1)

    def targets(self, screening: bool) -> dict[str, float]:
        share, cap = (0.5, 0.4) if screening else (0.9, 0.8)
        return {"highlight_share": self.highlight_share or share, "token_cap": self.token_cap or cap}


class WordOptions(ScheduleOptions):
    vectors: str = "auto"
    characters: bool = False


class FilterOptions(WordOptions):
    widths: tuple[Literal[1, 2, 3, 4, 5], ...] = Field(default=(3, 4, 5), min_length=1, max_length=5)


class PassOptions(Options):
    passes: int = Field(default=100, ge=2, le=1000)


class CNNOptions(FilterOptions, ShareOptions):
    attribution: Literal["proxy", "pooled", "none"] = "proxy"
    target: Literal["logit", "features"] = "logit"
    gamma: Literal["masked", "path", "none"] | None = None


class GRUOptions(WordOptions, ShareOptions):
    attribution: Literal["local", "full", "logit", "none"] = "local"
    cell: Literal["equations", "released"] = "equations"

    @model_validator(mode="after")
    def _released_is_local(self) -> Self:
        if self.cell == "released" and self.attribution in ("full", "logit"):
            raise ValueError("The released GRU cell has only the attribution 'local'.")
        return self


class NetworkOptions(WordOptions):
    network: Literal["cnn", "gru"] = "cnn"


class RossOptions(WordOptions):
    target: Literal["logit", "log-probabilities"] = "logit"
    strength: float = Field(default=1.0, gt=0)  # the thesis's 1000 holds the network at chance


class BayesianOptions(FilterOptions, PassOptions):
    pass


class DropoutOptions(BayesianOptions):
    trunk: Literal["stacked", "kim"] = "stacked"


class VAEOptions(ScheduleOptions, PassOptions):
    topics: int = Field(default=50, ge=2, le=1000)
    gradients: Literal["implicit", "rsvi"] = "implicit"
    label_weight: float | None = Field(default=None, gt=0)
    batch_size: int | None = Field(default=None, ge=3)  # batch normalisation needs two in every batch


class DualVAEOptions(VAEOptions, CNNOptions):
    pass


class EncoderOptions(TrainingOptions, ShareOptions):
    model: str = "intfloat/e5-small-v2"
    max_tokens: int = Field(default=512, ge=8)
