"""Timing a whole command, with its peak memory."""

import subprocess
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure(*command: object, memory: bool = True) -> Run:
    """Memory is sampled over the process and its children, with shared pages counted once (PSS, on Linux)."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=errors)
        while memory and process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                used = sum(p.memory_full_info().pss for p in family) if family[1:] else process.memory_info().rss
                peak = max(peak, used)
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(0.5 if time.perf_counter() - started > 3 else 0.05)
        code = process.wait()
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if code:
            raise SystemExit(f"{command} failed:\n{errors.read()[-2000:]}")
        return Run(seconds, peak / 1e6, output.read())
