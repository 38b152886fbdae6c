"""Where computed things are kept. Delete any of it and nothing is lost."""

import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

KEPT = 12  # sets of arrays; each import into a project leaves one behind


def folder() -> Path:
    path = Path(os.environ.get("HIGHLIT_CACHE") or user_cache_path("highlit"))
    path.mkdir(parents=True, exist_ok=True, mode=0o700)
    return path


def load(key: str, names: Sequence[str]) -> dict[str, Any] | None:
    """The arrays saved under a key, mapped into memory, or None if they are missing or damaged."""
    import numpy as np

    home = _home(key)
    try:
        os.utime(home)
        return {name: np.asarray(np.load(home / f"{name}.npy", mmap_mode="r")) for name in names}
    except (OSError, ValueError, EOFError):
        shutil.rmtree(home, ignore_errors=True)
        return None


def save(key: str, arrays: Mapping[str, Any]) -> None:
    """Keep all of the arrays or, on a full disk, none."""
    import numpy as np

    home = _home(key)
    with suppress(OSError):
        home.parent.mkdir(exist_ok=True)
        for stale in sorted(home.parent.iterdir(), key=os.path.getmtime)[:-KEPT]:
            shutil.rmtree(stale, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=home.parent, ignore_cleanup_errors=True) as draft:
            for name, array in arrays.items():
                np.save(Path(draft) / f"{name}.npy", array, allow_pickle=False)
            Path(draft).rename(home)


def _home(key: str) -> Path:
    return folder() / "arrays" / blake2b(key.encode("utf-8", "replace"), digest_size=12).hexdigest()
