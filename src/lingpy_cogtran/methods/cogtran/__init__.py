"""The engine. Start with `method.py`, which calls evidence, network, decoding and training."""
