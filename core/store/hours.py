"""A source's opening hours."""

from dataclasses import dataclass
from datetime import datetime, time


@dataclass(frozen=True)
class Hours:
    """In the site's time. `Hours()` is always open. A night belongs to the day it began on."""

    opens: time = time()
    closes: time = time()
    weekdays: tuple[int, ...] = tuple(range(7))  # Monday is 0

    def include(self, local: datetime) -> bool:
        clock = local.time()
        if self.opens < self.closes:
            return local.weekday() in self.weekdays and self.opens <= clock < self.closes
        if clock >= self.opens:
            return local.weekday() in self.weekdays
        return clock < self.closes and (local.weekday() - 1) % 7 in self.weekdays
