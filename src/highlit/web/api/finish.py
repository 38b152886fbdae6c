"""Taking the work out: exports, the report, the model and its predictions."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from highlit import formats, report
from highlit.errors import pick
from highlit.project.answers import Prediction, Stage
from highlit.records import Evidence
from highlit.web.api.files import Uploaded, download
from highlit.web.intake import Text
from highlit.web.roles import OWNER, Seated, Served

router = APIRouter(tags=["Finish"])


class Texts(BaseModel):
    documents: list[Text] = Field(min_length=1, max_length=1000)
    explain: bool = True


@dataclass(frozen=True)
class Explained(Prediction):
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class Report:
    files: list[str]
    methods: str


def _named(stem: str, format: str) -> str:
    return stem + pick(formats.WRITERS, format, "format").suffixes[0]


@router.post("/predict")
def predict(seat: Seated, body: Texts) -> list[Explained]:
    """Classify new texts with the model as it is now. They are not added to the project."""
    from highlit.batch.predictor import Predictor

    records = list(formats.read([vars(document) for document in body.documents]))
    results = Predictor.of(seat.project.classifier(reviewer=seat.reviewer), body.explain)(records)
    return [Explained(one.prediction or (), one.probabilities or {}, one.evidence or ()) for one in results]


@router.post("/predictions", dependencies=OWNER, response_class=FileResponse)
def predict_file(seat: Seated, body: Uploaded, server: Served, format: str = "csv") -> FileResponse:
    """An uploaded file's rows, each with a prediction and its evidence."""
    from highlit import batch

    source, model = server.workspace.upload(body.upload), seat.project.classifier(reviewer=seat.reviewer)

    def write(path: Path) -> None:
        batch.predict(model, source, path, explain=True, reading={"columns": body.columns}, format=format)

    return download(server.workspace, _named(f"{source.stem}-predicted", format), write)


@router.get("/export", dependencies=OWNER, response_class=FileResponse)
def export(
    seat: Seated,
    server: Served,
    format: str = "jsonl",
    decision: str | None = None,
    stage: Stage | None = None,
) -> FileResponse:
    """Settled decisions and the model's predictions. `decision` is a class or a state."""
    write = partial(seat.project.export, format=format, decision=decision, stage=stage)
    return download(server.workspace, _named(seat.name, format), write)


@router.get("/model", dependencies=OWNER, response_class=FileResponse)
def model(seat: Seated, server: Served) -> FileResponse:
    """A file for `highlit.Classifier.load`."""
    return download(
        server.workspace, f"{seat.name}.model", seat.project.classifier(reviewer=seat.reviewer).save
    )


@router.get("/report", dependencies=OWNER)
def get_report(seat: Seated) -> Report:
    return Report(report.names(seat.project), report.methods(seat.project, seat.reviewer))


@router.get("/report/{name}", dependencies=OWNER, response_class=Response)
def report_file(seat: Seated, name: str) -> Response:
    """The flow diagram, the methods paragraph, or the log without others' open votes."""
    media_type = pick(report.FILES, name, "file of the report")
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(report.render(seat.project, name, seat.reviewer), headers=headers, media_type=media_type)
