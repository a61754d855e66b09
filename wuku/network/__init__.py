"""Tokens, the network and decoding. Only `tagger`, `embeddings`, `layers` and `lattice` import torch."""
