"""A saved model: one safetensors file, with all that is not an array as JSON in its header."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from highlit.errors import InputError
from highlit.formats.writers import replacing

FORMAT = 1


def write(path: Path, settings: dict[str, Any], state: dict[str, Any]) -> None:
    arrays = {
        name: np.array(value, order="C") for name, value in state.items() if isinstance(value, np.ndarray)
    }
    rest = {name: value for name, value in state.items() if name not in arrays}
    header = json.dumps({"format": FORMAT, "settings": settings, "state": rest}, default=os.fspath)
    if _is_database(path):
        raise InputError(f"{path} is a project, and saving the model there would destroy it.")
    try:
        with replacing(path) as file:
            file.write(save(arrays, {"highlit": header}))
    except OSError as error:
        raise InputError(f"Cannot save the model as {path}: {error.strerror}.") from error


def read(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings and the learner's state."""
    if not path.is_file():
        raise InputError(f"There is no model file at {path}.")
    try:
        with safe_open(path, "np") as file:
            header = json.loads(file.metadata()["highlit"])
            arrays = {name: file.get_tensor(name) for name in list(file.keys())}
        newer, settings, state = header["format"] > FORMAT, header["settings"], header["state"] | arrays
    except (SafetensorError, KeyError, TypeError, ValueError):
        raise InputError(f"{path} is not a highlit model.") from None
    if newer:
        raise InputError(f"{path} was saved by a newer highlit. Upgrade highlit to load it.")
    return settings, state


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"
