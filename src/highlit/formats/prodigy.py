"""Prodigy's tasks, in."""

from highlit.formats.table import Row

_PROPOSED = ("label", "spans", "entities", "cats")


def flattened(row: Row) -> Row:
    """Only an accepted task is a decision. What a rejected or ignored one proposed stays as fields."""
    if row.get("answer") not in ("accept", "reject", "ignore"):
        return row
    chosen = row["answer"] == "accept" and "accept" in row
    proposed = _PROPOSED if row["answer"] != "accept" else ("label",) if chosen else ()
    row = {f"proposed_{name}" if name in proposed else name: value for name, value in row.items()}
    row.setdefault("label", row.pop("accept") if chosen else None)
    return row
