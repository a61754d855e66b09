"""Fitting, evaluating and distilling models."""

import os

# oneDNN, and torch's wrapper of it, would each keep kernels for a thousand batch shapes, scattered through the heap.
# One step needs under 64. Both read this on first use.
for _cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_cache, "64")

# OpenMP's threads spin for milliseconds as they wait for each other. Where another program has one of their cores, they
# so keep the thread that they wait for from running. The first is for GNU's library, the second for Intel's and LLVM's.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    os.environ.setdefault("KMP_BLOCKTIME", "0")

# For a repository with only .bin weights, transformers would call a conversion service, whatever HF_ENDPOINT says.
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
