"""Every measurement has a process of its own, so that each starts cold and has its own peak memory."""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.table import Cost

SAMPLE_SECONDS = 0.01


class Process(subprocess.Popen[str]):
    """`peak` is the most resident memory seen so far."""

    def __init__(self, command: list[object], folder: Path, env: Mapping[str, str]) -> None:
        pipe = subprocess.PIPE
        super().__init__(
            list(map(str, command)), cwd=folder, env=env, stdout=pipe, stderr=pipe, encoding="utf-8"
        )
        self.peak = 0
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        with suppress(psutil.Error):
            watched = psutil.Process(self.pid)
            while self.returncode is None:
                self.peak = max(self.peak, watched.memory_info().rss)
                time.sleep(SAMPLE_SECONDS)


def run(command: list[object], folder: Path, env: Mapping[str, str]) -> tuple[Cost, str]:
    """What a command costs from start to exit, and what it prints."""
    started = time.perf_counter()
    with Process(command, folder, env) as process:
        output, errors = process.communicate()
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{errors}")
    return Cost(time.perf_counter() - started, process.peak), output


@contextmanager
def running(command: list[object], folder: Path, env: Mapping[str, str]) -> Iterator[Process]:
    with Process(command, folder, env) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.communicate()
