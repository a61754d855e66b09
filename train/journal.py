"""What a run has measured so far, and its TensorBoard log."""

import time
from pathlib import Path
from typing import Any

LOSS, DEV_F1 = "loss", "dev F1"

Curves = dict[str, list[tuple[int, float]]]  # name → (step, value)


class Journal:
    def __init__(self, logs: Path | None = None) -> None:
        self.curves: Curves = {}
        self._started, self._started_cpu = time.monotonic(), time.process_time()
        self._logs = logs
        self._writer: Any = None

    def add(self, name: str, step: int, value: float) -> None:
        self.curves.setdefault(name, []).append((step, value))
        if self._logs:
            self._writer = self._writer or _fresh_writer(self._logs)
            self._writer.add_scalar(name, value, step)

    def times(self) -> dict[str, float]:
        return {"seconds": time.monotonic() - self._started, "cpu_seconds": time.process_time() - self._started_cpu}

    def state(self) -> dict[str, Any]:
        return {"curves": self.curves, **self.times()}

    def restore(self, state: dict[str, Any]) -> None:
        self._started, self._started_cpu = (
            time.monotonic() - state["seconds"],
            time.process_time() - state["cpu_seconds"],
        )
        for name, points in state["curves"].items():
            for step, value in points:
                self.add(name, step, value)

    def close(self) -> None:
        if self._writer:
            self._writer.close()


def _fresh_writer(logs: Path) -> Any:
    from torch.utils.tensorboard import SummaryWriter

    for earlier in logs.glob("events.out.tfevents.*"):  # TensorBoard would draw both runs as one line
        earlier.unlink()
    return SummaryWriter(str(logs), flush_secs=10)
