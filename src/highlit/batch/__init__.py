"""Work on more text than fits in memory, on this machine or on a Dask cluster.

Each job is a function mapped over pieces. `workers` supplies the `map`, and nothing else knows where it runs.
"""

from highlit.batch.cluster import workers
from highlit.batch.prediction import predict
from highlit.batch.simulation import simulate

__all__ = ["predict", "simulate", "workers"]
