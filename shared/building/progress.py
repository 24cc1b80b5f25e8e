"""Progress by Infinite Monkeywrench's rule: a report at the earliest of so many seconds, percent or items."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Progress:
    """`format` can use {label}, {number}, {percent} and {seconds}. The percent rule needs a total."""

    label: str
    report: Callable[[str], None]
    total: int | None = None
    seconds: float = 10
    percent: float = 5
    count: int = 1000
    format: str = "{label}: {number} | {percent} | {seconds:.0f} s"
    clock: Callable[[], float] = time.monotonic

    def __post_init__(self) -> None:
        self.started = self.reported_at = self.clock()
        self.number = self.reported = 0

    def advance(self) -> None:
        self.number += 1
        now, new = self.clock(), self.number - self.reported
        share = self.total and 100 * new >= self.percent * self.total
        if share or new >= self.count or now - self.reported_at >= self.seconds:
            self.reported, self.reported_at = self.number, now
            percent = f"{self.number / self.total:.0%}" if self.total else "?%"
            self.report(
                self.format.format(label=self.label, number=self.number, percent=percent, seconds=now - self.started)
            )
