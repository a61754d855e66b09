"""Fitting, evaluating and distilling models."""

import os

# oneDNN, and torch's wrapper of it, would each keep kernels for a thousand batch shapes, scattered through the heap.
# One step needs under 64. Both read this on first use.
for _cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_cache, "64")

# For a repository with only .bin weights, transformers would call a conversion service, whatever HF_ENDPOINT says.
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
