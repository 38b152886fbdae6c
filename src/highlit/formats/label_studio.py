"""Label Studio's tasks, in and out. People's work is under `annotations`, a model's under `predictions`."""

from collections.abc import Iterable
from typing import Any

from highlit.formats.flat import as_export, score
from highlit.formats.spans import UNNAMED, offset
from highlit.formats.table import Row
from highlit.formats.values import as_list, as_text
from highlit.records import Result


def is_task(row: Row) -> bool:
    return isinstance(row.get("data"), dict) and "text" not in row


def flattened(row: Row) -> Row:
    """A task as a row. Annotators who disagree leave it undecided; the annotations stay as a field."""
    if not is_task(row):
        return row
    flat: Row = dict(row["data"])
    for name, value in row.items():
        if name != "data":
            flat[f"task_{name}" if name in flat else name] = value
    annotations = _objects(row.get("annotations", row.get("completions")))
    done = [_objects(one.get("result")) for one in annotations if not one.get("was_cancelled")]
    if "annotations" in row or "completions" in row:
        for name in ("label", "highlights"):
            if name in flat:  # part of the data that was shown, not of the answer
                flat[f"data_{name}"] = flat.pop(name)
        flat["label"] = _agreed(done)
        flat["highlights"] = [span for items in done for item in items if (span := _span(item))]
    return flat


def task(result: Result, multilabel: bool) -> Row:
    data = as_export(result, multilabel)
    spans = [_labelled(span) for span in data.pop("highlights")]
    del data["label"], data["prediction"]
    answer = _choices(result.record.labels) + spans
    predictions = [
        {"model_version": "highlit", "score": score(result), "result": _choices(result.prediction)}
    ]
    return {
        "data": data,
        "annotations": [{"result": answer}] if answer else [],
        "predictions": [] if result.prediction is None else predictions,
    }


def _choices(labels: Iterable[str] | None) -> list[Row]:
    if labels is None:
        return []
    return [{"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": list(labels)}}]


def _labelled(span: Row) -> Row:
    value = {key: span[key] for key in ("start", "end", "text")} | {"labels": [span["label"] or UNNAMED]}
    return {
        "from_name": f"{span['field']}_highlights",
        "to_name": span["field"],
        "type": "labels",
        "value": value,
    }


def _agreed(annotations: list[list[Row]]) -> list[str] | None:
    votes = [vote for items in annotations if (vote := _vote(items)) is not None]
    return votes[0] if len(set(map(frozenset, votes))) == 1 else None


def _vote(items: list[Row]) -> list[str] | None:
    """The choices for the whole document. Those with offsets belong to a span."""
    values = [value for item in items if "start" not in (value := _value(item))]
    lists = [as_list(value[kind]) for value in values for kind in ("choices", "taxonomy") if kind in value]
    return ["/".join(map(as_text, as_list(choice))) for one in lists for choice in one] if lists else None


def _span(item: Row) -> Row | None:
    value = _value(item)
    if "labels" not in value or offset(value.get("start")) is None:  # a path, in HTML
        return None
    return value | {"field": "title" if item.get("to_name") == "title" else "text"}


def _value(item: Row) -> Row:
    return next(iter(_objects(item.get("value"))), {})


def _objects(value: Any) -> list[Row]:
    return [item for item in as_list(value) if isinstance(item, dict)]
