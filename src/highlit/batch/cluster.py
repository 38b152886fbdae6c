"""A `map` that runs on a Dask cluster."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from highlit.errors import InputError, needs_extra
from highlit.text.corpus import Mapper

CONNECT_SECONDS = 10
TASKS_PER_THREAD = 3  # enough to keep workers busy behind a slow task, few enough to bound memory


@contextmanager
def workers(scheduler: str | None = None) -> Iterator[Mapper]:
    """A lazy, ordered `map`: the built-in one, or one on the workers of the scheduler at this address."""
    if scheduler is None:
        yield map
        return
    with needs_extra("cluster", "Running on a scheduler"):
        from distributed import Client, KilledWorker
        from distributed.comm.addressing import resolve_address
        from distributed.utils import silence_logging_cmgr

    try:
        resolve_address(scheduler)  # a client that fails on a bad address hangs when it is collected
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler!r}: {error}") from error
    with silence_logging_cmgr(logging.CRITICAL), client:  # it logs tracebacks for what is reported below
        try:
            yield partial(_map, client)
        except KilledWorker as error:
            raise InputError("One piece of the job killed several workers. Give them more memory.") from error
        except CancelledError as error:
            raise InputError(f"The scheduler at {scheduler} went away. Run the job again.") from error


def _map(client: Any, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    # The function may hold a model, so it travels once. As a task's result, not as scattered data, it
    # outlives the worker that held it.
    shipped = client.submit(_same, function, pure=False)
    running: deque[Any] = deque()
    for item in items:
        # Bound to the task, a long list is not searched for other tasks' keys.
        running.append(client.submit(partial(_apply, item), shipped, pure=False))
        while len(running) >= TASKS_PER_THREAD * max(1, sum(client.nthreads().values())):
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _same(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return function


def _apply(item: Any, function: Callable[[Any], Any]) -> Any:
    return function(item)
