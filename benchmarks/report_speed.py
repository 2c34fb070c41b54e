"""The report page on a simulated year of 50 spots and 5 million visits."""

import os
import tempfile
import time
from collections.abc import Callable
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from core.labels import EXPRESSIONS
from core.satisfaction.report import build_report
from core.store import logbook, schema, tallies
from core.store.database import open_site, reading, writing
from core.store.import_rows import insert_rows
from core.store.spots import spot_for

from .browser import browsers, serve

SPOTS, VISITS = 50, 5_000_000
FIRST, LAST = date(2025, 1, 1), date(2025, 12, 31)


def build(spots: int = SPOTS) -> None:
    rng, count = np.random.default_rng(0), VISITS // SPOTS
    for number in range(spots):
        with writing(open_site()) as connection:
            zone, name = tallies.zone_of(connection), f"Simulated spot {number + 1}"
            spot_id, first_ms = spot_for(connection, name), tallies.midnight_ms(FIRST, zone)
            source = {"fingerprint": name, "name": name, "kind": "import", "seconds": 365 * 86_400}
            insert = schema.recordings.insert()
            connection.execute(
                insert.values(id=number, spot_id=spot_id, start_ms=first_ms, **source)
            )
            hours = np.sort(24 * rng.integers(365, size=count) + rng.uniform(8, 18, count))
            shares = rng.dirichlet([0.1, 0.05, 0.05, 0.4 + number / 200, 0.1, 0.1, 1], count)
            visits = pd.DataFrame(shares, columns=EXPRESSIONS).assign(
                id=number * count + np.arange(count),
                recording_id=number,
                spot_id=spot_id,
                start_ms=first_ms + (hours * 3_600_000).astype(int),
                seconds=rng.lognormal(2, 0.8, count),
                readable=10,
                unreadable=0,
                expression=np.array(EXPRESSIONS)[shares.argmax(1)],
                model=schema.NO_MODEL,
            )
            insert_rows(connection, schema.visits, visits)
            tallies.store(connection, spot_id, visits, [], zone)
            if number < 12:
                logbook.add_fix(connection, name, date(2025, number + 1, 15), "Simulated fix", 14)


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def load_rows() -> None:
    """In pieces, which spares memory and if anything flatters pandas."""
    with reading(open_site()) as connection:
        sqlite = connection.connection.driver_connection
        pd.concat(pd.read_sql("SELECT * FROM visits", sqlite, chunksize=100_000))


def against_pandas() -> tuple[float, float]:
    """The year's report, and loading its rows."""
    return cpu_seconds(lambda: build_report(open_site(), FIRST, LAST)), cpu_seconds(load_rows)


def in_browser(addresses: dict[str, str]) -> None:
    """The first address is timed from starting the server, and the others from opening them."""
    with tempfile.TemporaryDirectory() as scratch, browsers(Path(scratch)) as launch:
        page, start = launch(), time.perf_counter()
        with serve(Path(scratch) / "log") as (server, process):
            for name, address in addresses.items():
                page.goto(f"{server}/{address}", wait_until="commit")
                page.get_by_text("Readable visits:").first.wait_for()
                words = time.perf_counter() - start
                page.get_by_test_id("stVegaLiteChart").nth(3).locator(".marks").first.wait_for()
                charts = time.perf_counter() - start
                megabytes = psutil.Process(process.pid).memory_info().rss >> 20
                print(f"{name}: figures {words:.1f} s, every chart {charts:.1f} s, {megabytes} MB")
                page.wait_for_timeout(1000)
                start = time.perf_counter()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["VISTAPULSE_HOME"] = home
        build()
        in_browser(
            {
                "large site, from starting the server": "?from=2025-06-01&to=2025-06-28",
                "four weeks (2 s, 1 GB)": "",
                "the year (2 s, 1 GB)": f"?from={FIRST}&to={LAST}",
            }
        )
