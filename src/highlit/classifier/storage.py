"""A saved model: one safetensors file, with all that is not an array as JSON in its header."""

import json
import os
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from highlit.disk import is_database, replacing
from highlit.errors import InputError
from highlit.learn.protocol import State

FORMAT = 3
MAX_BYTES = 4 * 2**30
_NETWORK = re.compile(
    r"[\\/]([\\/]|\?\?)"
)  # \\host\share, and the \??\UNC\host\share that Windows also takes


def write(path: Path, settings: dict[str, Any], state: State) -> None:
    arrays = {name: np.array(one, order="C") for name, one in state.items() if isinstance(one, np.ndarray)}
    rest = {name: value for name, value in state.items() if name not in arrays}
    header = {"format": FORMAT, "settings": settings, "state": rest}
    try:
        if is_database(path):
            raise InputError(f"{path} is a project, and saving the model there would destroy it.")
        content = save(arrays, {"highlit": _json(header | {"checksum": _checksum(header, arrays)})})
        _check_size(path, len(content))
        with replacing(path) as file:
            file.write(content)
    except (OSError, SafetensorError) as error:
        raise InputError(f"Cannot save the model as {path}: {getattr(error, 'strerror', error)}.") from error


def read(path: Path) -> tuple[dict[str, Any], State]:
    """The settings and the learner's state."""
    try:
        if not path.is_file():
            raise InputError(f"There is no model file at {path}.")
        _check_size(path, path.stat().st_size)
        header, arrays = _parts(path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    with refusing_damage(path):
        if header["format"] > FORMAT:
            raise InputError(f"{path} was saved by a newer highlit. Upgrade highlit to load it.")
        # Release 0.1.0 wrote no checksum.
        if "checksum" in header and header.pop("checksum") != _checksum(header, arrays):
            raise ValueError("its content has changed since it was saved")
        return header["settings"], header["state"] | arrays


def check_place(path: Path, place: str) -> None:
    """Windows signs in to any host whose share is so much as looked at, so a model may name only its own."""
    if _NETWORK.match(place):
        share = PureWindowsPath(place).drive.lower()
        if not share or share != path.resolve().drive.lower():
            raise InputError(
                f"{path} names {place!r}, which may be on another machine. "
                "If you trust it, put the model on that share and load it from there."
            )


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # NumPy, PyTorch and the tokenizers share no base class
        cause = f"it lacks {error}" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise InputError(f"{path} is a damaged highlit model: {cause[:200].rstrip('.')}.") from error


def _parts(path: Path) -> tuple[Any, dict[str, NDArray[Any]]]:
    try:
        with safe_open(path, "np") as file:
            header = json.loads(file.metadata()["highlit"])
            return header, {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise InputError(f"{path} is not a highlit model, or is cut short.") from None


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES / 2**30:g} GiB for a model.")


def _checksum(header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> int:
    shapes = [(name, arrays[name].dtype.name, arrays[name].shape) for name in sorted(arrays)]
    checksum = zlib.crc32(_json([header, shapes]).encode())
    for name in sorted(arrays):
        checksum = zlib.crc32(arrays[name].tobytes(), checksum)
    return checksum


def _json(data: Any) -> str:
    return json.dumps(data, default=os.fspath)
