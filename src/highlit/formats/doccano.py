"""doccano's examples, in and out. Its spans and labels need nothing special on the way in."""

from highlit.formats.flat import as_export
from highlit.formats.spans import UNNAMED, are_spans
from highlit.formats.table import Row
from highlit.formats.values import as_text
from highlit.records import Result

_GAP = "\n\n"
_TAKEN = ("cats", "entities", "record_id")


def example(result: Result, multilabel: bool) -> Row:
    """doccano shows one text, so the title goes in front of it.

    A classification project reads `label`; an intent and slot project reads `cats` and `entities`.
    """
    row, record = as_export(result, multilabel), result.record
    lead = record.title + _GAP if record.title else ""
    entities = []
    for span in row.pop("highlights"):
        shift = len(lead) if span["field"] == "text" else 0
        entities.append([span["start"] + shift, span["end"] + shift, span["label"] or UNNAMED])
    row = {f"imported_{name}" if name in _TAKEN else name: value for name, value in row.items()}
    row["record_id"] = row.pop("id")  # doccano numbers its examples itself
    labels = list(record.labels or ())
    return row | {"text": lead + record.text, "label": labels, "cats": labels, "entities": entities}


def flattened(row: Row) -> Row:
    """Undo `example`, also after doccano has exported it again. Any other row stays as it is."""
    if not ("record_id" in row and "merged_ids" in row and "highlights" not in row):
        return row
    row = dict(row)
    title, text = as_text(row.get("title")), as_text(row.get("text"))
    lead = len(title + _GAP) if title and text.startswith(title + _GAP) else 0
    labels, cats, entities = row.get("label"), row.pop("cats", None), row.pop("entities", None)
    if are_spans(labels):
        labels, entities = cats, labels
    spans = [part for span in entities or () for part in _parts(span, lead)] if are_spans(entities) else []
    row["id"] = row.pop("record_id")
    return row | {"text": text[lead:], "label": labels or cats or None, "highlights": spans}


def _parts(span: object, lead: int) -> list[object]:
    """The span's share of the title and of the text."""
    match span:
        case [int(start), int(end), label] if lead:
            parts = (("title", start, min(end, lead - len(_GAP))), ("text", max(start - lead, 0), end - lead))
            return [{"field": field, "start": a, "end": b, "label": label} for field, a, b in parts if a < b]
    return [span]
