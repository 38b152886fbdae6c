"""Whether a request comes from the person who started the server, as it must while sign-in is off."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from starlette.requests import Request

from highlit.web.site import is_loopback

PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip")
# Root can read the projects anyway, and WSL passes on the user's own browser as root.
OWN_ACCOUNTS = {0, os.geteuid()} if sys.platform == "linux" else set()
SOCKET_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6")) if sys.platform == "linux" else ()


def is_local(request: Request) -> bool:
    """A proxy connects from loopback too, but it adds a header, speaks HTTP/1.0 or has its own account."""
    client, scope = request.client, request.scope
    return (
        client is not None
        and is_loopback(client.host)
        and scope["http_version"] != "1.0"
        and not any(name.startswith(PROXY_HEADERS) for name in request.headers)
        and not _is_foreign(client.port, scope["server"][1], second=int(time.monotonic()))
    )


@lru_cache(maxsize=64)
def _is_foreign(client_port: int, server_port: int, second: int) -> bool:
    """Whether the connection is another account's. Looking takes some 5 ms, so an answer holds its second."""
    ports = f"{client_port:04X}", f"{server_port:04X}"
    for _, local, remote, _, _, _, _, account, _, inode, *_ in _sockets():
        if (local[-4:], remote[-4:]) == ports:
            # A socket that its program has closed has no inode, and may be listed as root's.
            return int(account) not in OWN_ACCOUNTS or inode == "0"
    return False


def _sockets() -> Iterator[list[str]]:
    for table in SOCKET_TABLES:
        with suppress(OSError), table.open(encoding="ascii") as rows:
            yield from map(str.split, rows)
