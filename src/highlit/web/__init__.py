"""The browser app: pages and a JSON API over the projects in one folder."""

from pathlib import Path


def serve(
    target: Path | None = None,
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    open_browser: bool = True,
    public_url: str | None = None,
) -> None:
    """Run the app until interrupted. `target` is a project, a file to make one from, or a folder of projects.

    Sign-in is on unless `host` is loopback and there is no `public_url`, the address of a TLS proxy.
    """
    from highlit.web.server import run

    run(target or Path.cwd(), host, port, open_browser, public_url)
