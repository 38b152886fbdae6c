"""A project's settings and classes."""

from dataclasses import asdict, dataclass
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict

from highlit.learn.methods import METHODS
from highlit.learn.query import STRATEGIES
from highlit.project import Settings
from highlit.project.answers import EncoderStatus
from highlit.web.roles import OWNER, Seated

router = APIRouter(tags=["Settings"])


@dataclass(frozen=True, kw_only=True)
class SettingsView(Settings):
    """`reviewer` is the name under which your decisions are logged, and `named` whether someone chose it."""

    classes: tuple[str, ...]
    descriptions: dict[str, str]
    reviewer: str
    named: bool
    reasons_given: list[str]


@dataclass(frozen=True)
class Choices:
    methods: dict[str, str]
    queries: list[str]


class Changes(BaseModel):
    """Only the fields that are given change."""

    model_config = ConfigDict(extra="forbid")
    criteria: str | None = None
    reasons: list[str] | None = None
    recall: float | None = None
    confidence: float | None = None
    method: str | None = None
    options: dict[str, Any] | None = None
    query: str | None = None
    encoder: str | None = None
    votes: int | None = None
    multilabel: bool | None = None


class Class(BaseModel):
    name: str
    description: str = ""
    was: str | None = None


@router.get("/settings")
def get_settings(seat: Seated) -> SettingsView:
    project = seat.project
    return SettingsView(
        **asdict(project.settings),
        classes=project.classes,
        descriptions=dict(project.descriptions),
        reviewer=seat.reviewer,
        named=seat.named,
        reasons_given=sorted(filter(None, project.exclusion_reasons())) if project.task == "screen" else [],
    )


@router.patch("/settings", dependencies=OWNER)
def change_settings(seat: Seated, body: Changes) -> SettingsView:
    seat.project.configure(reviewer=seat.reviewer, **body.model_dump(exclude_none=True))
    seat.project.prepare_in_background()
    return get_settings(seat)


@router.get("/choices", dependencies=OWNER)
def choices(seat: Seated) -> Choices:
    """The methods, each with a summary, and the query strategies."""
    summaries = {name: method.summary for name, method in METHODS.items()}
    return Choices(summaries, list(dict.fromkeys(["auto", *STRATEGIES])))


@router.post("/classes", dependencies=OWNER)
def put_class(seat: Seated, body: Class) -> SettingsView:
    """Add a class or, if `was` names one, rename and describe that."""
    if body.was is None:
        seat.project.add_class(body.name, body.description)
    else:
        with seat.project.transaction():
            seat.project.describe_class(body.was, body.description)
            if body.name != body.was:
                seat.project.rename_class(body.was, body.name)
    return get_settings(seat)


@router.post("/encoder", dependencies=OWNER)
def start_encoder(seat: Seated) -> EncoderStatus:
    """Fetch and run the encoder now: after a failure, or when someone else's project names it."""
    seat.project.prepare_in_background(asked=True)
    return seat.project.encoder_status()
