"""What a journal asks for: a PRISMA 2020 flow diagram, a methods paragraph and the log of decisions."""

from highlit.report.counts import Flow, flow
from highlit.report.files import FILES, names, render, write
from highlit.report.paragraph import methods

__all__ = ["FILES", "Flow", "flow", "methods", "names", "render", "write"]
