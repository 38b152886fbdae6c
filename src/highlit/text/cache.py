"""Where computed things are kept. Delete any of it and nothing is lost."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def folder() -> Path:
    path = Path(os.environ.get("HIGHLIT_CACHE") or user_cache_path("highlit"))
    path.mkdir(parents=True, exist_ok=True, mode=0o700)
    return path
