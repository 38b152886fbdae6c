"""Install highlit with every feature into .venv, find or install a browser, and run the tests.

Arguments are passed on to pytest.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
TORCH = "torch==2.13.0"  # the release that the networks' numerical tests were written against


def run(*command):
    return subprocess.run(command, cwd=ROOT).returncode


def install_browser():
    """Debian's Chromium where we may install it, as in a container, and otherwise Playwright's own."""
    if (
        Path("/etc/debian_version").exists()
        and os.geteuid() == 0
        and "Ubuntu" not in Path("/etc/os-release").read_text()
    ):
        return run("apt-get", "update", "-qq") or run("apt-get", "install", "-qqy", "chromium")
    return run(PYTHON, "-m", "playwright", "install", "chromium")


if __name__ == "__main__":
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    sys.exit(
        run(PYTHON, "-m", "pip", "install", "--quiet", TORCH, "--editable", ".[all,test]")
        or (not any(map(shutil.which, BROWSERS)) and install_browser())
        or run(PYTHON, "-m", "pytest", "--numprocesses", "auto", "--maxprocesses", "4", *sys.argv[1:])
    )
