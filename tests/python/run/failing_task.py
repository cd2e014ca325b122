"""A Ray task that fails as PyTorch does on a bad card. The driver only prints it."""

import sys

import ray


@ray.remote
def train():
    raise RuntimeError("CUDA error: uncorrectable ECC error encountered")


ray.init(
    "local",
    num_cpus=1,
    include_dashboard=False,
    object_store_memory=80 << 20,
    _temp_dir=sys.argv[1],
)
ray.get(train.remote())
