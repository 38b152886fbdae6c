"""The papers' methods that need no PyTorch, and the groundwork that the networks share with them."""
