"""A job that dies as a PyTorch one would, for trying `enforce run`. It knows nothing of enforce."""

print("step 1200 loss 2.31")
raise RuntimeError("CUDA error: out of memory")
