import operator
import os
import sys
from functools import partial
from types import SimpleNamespace

import pytest

from wuku import parallel
from wuku.errors import WukuError, WukuWarning, warn
from wuku.table import load_table


@pytest.mark.parametrize(
    ("own", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/pod/app", {"pod/cpu.max": "300000 100000", "pod/app/cpu.max": "max 100000"}, 3),
        ("3:cpu,cpuacct:/docker/1", {"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
        ("", {}, 64),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, own, files, cores):
    for name, content in (files | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(parallel, "_CGROUPS", tmp_path)
    monkeypatch.setattr(parallel, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert parallel.usable_cores() == cores


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has workers")
def test_work_done_beside_brings_back_its_result_warnings_and_errors(monkeypatch):
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)
    with pytest.warns(WukuWarning, match="words.csv: no effect"):
        here, there = parallel.side_by_side(os.getpid, lambda: warn("words.csv", "no effect") or os.getpid())
    assert here == os.getpid() != there
    with pytest.raises(WukuError, match="no table"):
        parallel.side_by_side(os.getpid, lambda: load_table("absent"))


@pytest.mark.parametrize(("count", "is_spawned"), [(9, False), (12, True)])
def test_a_long_job_has_workers_where_there_is_no_fork(monkeypatch, count, is_spawned):
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)
    monkeypatch.setattr(parallel, "sys", SimpleNamespace(platform="darwin"))
    *numbers, process = parallel.map_anywhere(
        operator.call, [*(partial(int, n) for n in range(count - 1)), os.getpid], 2
    )
    assert numbers == list(range(count - 1)) and (process != os.getpid()) == is_spawned
