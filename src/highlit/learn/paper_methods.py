"""The papers' methods, by name."""

from highlit.learn.method import Method

PAPER_METHODS: dict[str, Method] = {}
