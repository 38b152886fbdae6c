"""The editions of the stopping rule. A project keeps its first one, so that no upgrade changes a verdict."""

# In how many steps the thresholds fall, relative to the others. All editions give the same guarantee.
STEPS = {1: 2, 2: 1}
LATEST = max(STEPS)
