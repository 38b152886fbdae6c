import pytest


@pytest.fixture
def save(tmp_path):
    """Write a file, byte for byte, and give its path."""

    def saved(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved
