"""Tokens, the network and decoding. Only `tagger` and `layers` import torch."""
