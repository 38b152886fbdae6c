"""The papers' experiments: `python -m highlit.experiments DATA OUT`."""
