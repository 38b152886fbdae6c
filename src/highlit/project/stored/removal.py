"""Take an import out of the file, inside the caller's transaction. What people decided stays in the log."""

from highlit.project.stored import grouping, index, log
from highlit.project.stored.database import Database
from highlit.project.stored.setup import Setup, store_settings


def remove(db: Database, id: int, span: range) -> None:
    bounds = span.start, span.stop - 1
    for rows in grouping.groups(db):
        if any(row in span for row in rows):
            grouping.join(db, [row for row in rows if row not in span], grouping.FOUND)
    db.run("DELETE FROM pairs WHERE low BETWEEN ?1 AND ?2 OR high BETWEEN ?1 AND ?2", *bounds)
    db.run("DELETE FROM log WHERE row BETWEEN ? AND ? AND drawn = 'imported'", *bounds)
    for table in ("records", "offers", "attachments"):
        db.run(f"DELETE FROM {table} WHERE row BETWEEN ? AND ?", *bounds)
    db.run("UPDATE imports SET undone = 1 WHERE id = ?", id)
    index.clear(db)
    setup = Setup(db)
    _forget_inferences(db, setup)
    grouping.regroup(db, setup.settings.task)


def _forget_inferences(db: Database, setup: Setup) -> None:
    """Take back the classes, and the several classes a document, that only undone imports called for."""
    left = log.read(db, {}, "row IN (SELECT row FROM records)")
    used = {key for line in left for key in line.labels or ()}
    used |= {one.label or "" for line in left for one in line.highlights}
    used |= {key for (key,) in db.all("SELECT label FROM keywords WHERE NOT removed")}
    used |= {key for key, name in setup.names.items() if name in setup.descriptions}
    adopted = setup.stored.get("adopted", ())
    db.run_many("DELETE FROM classes WHERE key = ?", [(key,) for key in adopted if key not in used])
    store_settings(db, adopted=[key for key in adopted if key in used])
    several = any(line.labels is not None and len(line.labels) != 1 for line in left)
    if "multilabel" in setup.stored["inferred"] and not several:
        store_settings(db, multilabel=False)
