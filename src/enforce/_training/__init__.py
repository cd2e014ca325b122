"""What `enforce.training` is made of. It imports PyTorch."""
