import json

import pytest

from highlit import Classifier, demo


@pytest.fixture(scope="session")
def model():
    messages = demo.messages()
    return Classifier().fit(messages, [message.labels[0] for message in messages])


@pytest.fixture
def partitions(tmp_path):
    """A folder of twelve partitions, with six messages in each."""
    folder = tmp_path / "in put"
    folder.mkdir()
    rows = [{"id": one.id, "text": one.text, "label": one.labels[0]} for one in demo.messages()]
    for part in range(12):
        lines = (json.dumps(row) + "\n" for row in rows[6 * part : 6 * part + 6])
        (folder / f"{part:02}.jsonl").write_text("".join(lines))
    return folder
