"""Training beside other work."""

import os
import subprocess
import sys

import pytest
import torch

from wuku.network import tagger


@pytest.mark.parametrize(("threads", "quota", "expected"), [(8, 3, [3]), (2, 4, [])])
def test_pytorch_keeps_to_the_quota(monkeypatch, threads, quota, expected):
    chosen = []
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(tagger, "usable_cores", lambda: quota)
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    monkeypatch.setattr(torch, "set_num_threads", chosen.append)
    tagger.choose_device("cpu")
    assert chosen == expected


@pytest.mark.parametrize(("given", "is_set"), [({}, True), ({"OMP_WAIT_POLICY": "ACTIVE"}, False)])
def test_spinning_is_cut_short_unless_the_user_has_chosen(given, is_set):
    plain = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    code = "import os, train; print('GOMP_SPINCOUNT' in os.environ)"
    assert subprocess.check_output([sys.executable, "-c", code], env=plain | given, text=True).strip() == str(is_set)
