"""What `make generate` writes from abi/."""
