"""The editions of the stopping rule. A project keeps its first one, so that no upgrade changes a verdict."""

# Thresholds fall to 0 in this many steps, times the first one's squared odds. The guarantee is the same.
STEPS = {1: 2, 2: 1}
LATEST = max(STEPS)
