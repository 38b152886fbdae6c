import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """Tests touch neither the user's cache nor the network."""
    os.environ["HIGHLIT_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["HIGHLIT_ENCODER"] = "none"
    os.environ["HF_HUB_OFFLINE"] = "1"


@pytest.fixture(scope="session")
def shared():
    """Public data kept beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no public data beside the checkout")
    return folder
