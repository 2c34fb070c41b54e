"""`vistapulse watch` on real RTSP cameras: how many it reads, and how it bears faults."""

import contextlib
import itertools
import os
import random
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import psutil
import sqlalchemy as sa
import typer

from core.monitor.pipeline import Pipeline
from core.monitor.preview import Clip
from core.monitor.readings import Reader
from core.monitor.sample import landscape, paste, portraits
from core.store import schema, sources
from core.store.addresses import Address
from core.store.database import open_site, reading, writing
from core.store.recordings import list_recordings
from core.store.source_files import count_files
from core.store.spells import latest_spells
from core.vision.media import READINGS_PER_S, Frame
from core.vision.squares import cut_square
from core.watch.status import status_of

from .cameras import VISITOR_EVERY_S, Camera, crossing, until, watching, write_clip
from .postgres import postgres_server
from .scenes import DATA, backdrops, load

FPS, CROSSING_S, KBIT = 25, 6, 2000
LARGEST_DISK_TO_FILL = 500e6

app = typer.Typer()


@app.command()
def cameras(count: int = 16, seconds: int = 30) -> None:
    """720p at 25 frames a second, four faces in view. Their server shares the computer's cores."""
    with _site() as scratch:
        pipeline, faces = Pipeline(Reader()), []
        for number, picture in enumerate(
            itertools.islice(_crowd(), 0, None, FPS // READINGS_PER_S)
        ):
            faces.append(len(pipeline.read_frame(Frame(number / READINGS_PER_S, picture)).tracks))
        site, clip = open_site(), write_clip(scratch / "crowd", _crowd(), FPS, kbit=KBIT)
        names = [f"{clip.name}?{number}" for number in range(count)]
        with Camera(clip) as camera:
            ids = [sources.add_source(site, name, name, camera.address(name)) for name in names]
            with watching(scratch / "log") as watch:
                until(lambda: all(_is_live(site, name) for name in names), 300)
                time.sleep(20)  # the start's own load has then been weighed and forgotten
                family, began = [watch, *watch.children(recursive=True)], time.time()
                groups = family, [camera.process]
                spent = np.array([_cpu_s(group) for group in groups])
                time.sleep(seconds)
                ended = time.time()
                cores, serving = ([_cpu_s(group) for group in groups] - spent) / (ended - began)
                memory_mb = _footprint(watch)["MB"]
        shares, rates = Counter(), []
        for spell in itertools.chain(*(latest_spells(site, key, 1000) for key in ids)):
            inside_s = min(spell.until_ms / 1000, ended) - max(spell.start_ms / 1000, began)
            shares[spell.state] += max(inside_s, 0) / (ended - began) / count
            rates += [spell.remark.values["rate"]] if spell.state == "overloaded" else []
        # By when they began, since whoever is in view as a camera connects comes on top of the
        # rate. The span is moved back by a crossing, so that the stop cuts no visit of it short.
        span_ms = (round((moment - CROSSING_S) * 1000) for moment in (began, ended))
        begun = sa.select(sa.func.count()).where(schema.visits.c.start_ms.between(*span_ms))
        with reading(site) as connection:
            per_minute = 60 * connection.scalar(begun) / (ended - began) / count
    print(f"{count} cameras (target 16), faces read in a frame: {np.mean(faces):.1f}")
    print("time in each state:", ", ".join(f"{k} {v:.0%}" for k, v in (+shares).items()))
    print(f"readings a second when overloaded: {sorted(rates)}")
    print(f"visits a minute at each camera (truly {4 * 60 / CROSSING_S:.0f}): {per_minute:.1f}")
    print(f"cores used: {cores:.2f}, {cores / count:.3f} for each; memory: {memory_mb} MB")
    print(f"cores used by the cameras' server: {serving:.2f}")


@app.command()
def soak(minutes: float = 30, postgres: bool = False, small_disk: Path | None = None) -> None:
    """A steady camera, a faulty one and a folder. A small disk, such as a tmpfs, gets filled."""
    if small_disk and shutil.disk_usage(small_disk).total > LARGEST_DISK_TO_FILL:
        raise typer.BadParameter("That disk is too large to be filled for a test.")
    with contextlib.ExitStack() as stack:
        scratch = stack.enter_context(_site())
        if small_disk:
            home = stack.enter_context(tempfile.TemporaryDirectory(dir=small_disk))
            os.environ["VISTAPULSE_HOME"] = home
        if server := stack.enter_context(postgres_server()) if postgres else None:
            os.environ["VISTAPULSE_DATABASE_URL"] = f"{server.address}/postgres"
        site, clip = open_site(), write_clip(scratch / "gate", crossing(), 10)
        steady, faulty = stack.enter_context(Camera(clip)), stack.enter_context(Camera(clip))
        (scratch / "recorder").mkdir()
        folder = sources.add_source(
            site, "folder", "folder", Address("folder", str(scratch / "recorder"))
        )
        sources.add_source(site, "steady", "steady", steady.address("gate"))
        sources.add_source(site, "faulty", "faulty", faulty.address("gate"))
        watch = stack.enter_context(watching(scratch / "log"))
        delays: dict[str, list[float]] = {}
        footprints, files = [], 0

        def settle(label: str, name: str, live: bool) -> None:
            began = time.monotonic()
            until(lambda: _is_live(site, name) == live)
            delays.setdefault(label, []).append(round(time.monotonic() - began, 1))

        until(lambda: _is_live(site, "steady") and _is_live(site, "faulty"))
        end = time.monotonic() + minutes * 60
        while time.monotonic() < end:
            _record(scratch / "recorder", files := files + 1)
            for name, fail, mend in [
                ("stall", faulty.stall, faulty.recover),
                ("reboot", faulty.switch_off, faulty.switch_on),
            ]:
                fail()
                settle(f"{name} shown (15 s)", "faulty", False)
                time.sleep(random.uniform(5, 15))
                mend()
                settle(f"read again after a {name} (30 s)", "faulty", True)
            if server:
                server.stop()
                time.sleep(60)
                server.start()
            else:
                with writing(site):  # as a long import would
                    time.sleep(60)
            settle("shown live after the database's minute away", "steady", True)
            if small_disk:
                with _filled(Path(home, "filler")):
                    time.sleep(40)
                settle("recording again after 40 s of a full disk", "steady", True)
            time.sleep(15)
            footprints.append(
                {"minute": round(minutes - (end - time.monotonic()) / 60)} | _footprint(watch)
            )
            print(footprints[-1], flush=True)
        watch.terminate()
        watch.wait()
        print((scratch / "log").read_text())
        print(pd.DataFrame(footprints).to_string(index=False))
        for label, seconds in delays.items():
            print(f"{label}: at most {max(seconds)} s in {len(seconds)} trials")
        print(f"files read: {count_files(site, folder).get('done', 0)} of {files}")
        _audit(site, "steady")


@app.command()
def kills(times: int = 3) -> None:
    with _site() as scratch, Camera(write_clip(scratch / "gate", crossing(), 10)) as camera:
        site, moments = open_site(), []
        sources.add_source(site, "gate", "gate", camera.address("gate"))
        for _kill in range(times):
            (log := scratch / "log").write_text("")
            with watching(log) as watch:
                until(lambda: "Live" in log.read_text())
                time.sleep(random.uniform(6, 20))
                watch.kill()
                moments.append(time.time())
                watch.wait()
        camera.switch_off()
        with watching(log):
            until(lambda: "Offline" in log.read_text())
        runs = list_recordings(site, None, "", 1000).sort_values("start")
        ends = runs["start"].map(datetime.timestamp) + runs["seconds"]
        print(f"time lost before a kill: at most {(moments - ends).max():.1f} s")
        _audit(site, "gate")


def _audit(site: sa.Engine, spot: str) -> None:
    """One visitor passes at even intervals, so any that is lost or doubled shows."""
    visits, recordings = schema.visits, schema.recordings
    end_ms = (recordings.c.start_ms + recordings.c.seconds * 1000).label("end_ms")
    query = sa.select(recordings.c.id, visits.c.start_ms, end_ms).join_from(recordings, visits)
    with reading(site) as connection:
        table = pd.read_sql(
            query.where(recordings.c.name == spot).order_by(visits.c.start_ms), connection
        )
    steps = (table.groupby("id")["start_ms"].diff().dropna() / 1000 / VISITOR_EVERY_S).round()
    last = table.groupby("id").last()
    # A run's end may cut off the one visitor who was in view, and no more.
    at_ends = ((last["end_ms"] - last["start_ms"]) / 1000 // VISITOR_EVERY_S - 1).clip(0).sum()
    lost = (steps - 1).clip(0).sum() + at_ends
    doubled = (steps == 0).sum()
    for row in table.loc[steps.index[steps != 1]].itertuples():
        print(f"out of step: the visit at {datetime.fromtimestamp(row.start_ms / 1000):%X}")
    print(f"{spot}: {len(table)} visits in {len(last)} runs; lost {lost:.0f}, doubled {doubled}")


@contextlib.contextmanager
def _site() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["VISTAPULSE_HOME"] = str(Path(scratch, "home"))
        os.environ.pop("VISTAPULSE_DATABASE_URL", None)
        yield Path(scratch)


@contextlib.contextmanager
def _filled(filler: Path) -> Iterator[None]:
    with filler.open("wb", buffering=0) as file, contextlib.suppress(OSError):
        while file.write(bytes(4096)):
            pass
    yield
    filler.unlink()


def _crowd() -> Iterator[np.ndarray]:
    """Four real faces crossing real scenery, with a sensor's noise."""
    clear = "w >= 90 and invalid == 0 and occlusion == 0 and pose == 0"
    rows = pd.read_csv(DATA / "scenes/faces.csv").query(clear).sample(4, random_state=0)
    heads = [
        cut_square(
            load(DATA / "scenes" / r.file), np.array([r.x + r.w / 2, r.y + r.h / 2]), r.w * 1.7, 130
        )
        for r in rows.itertuples()
    ]
    oval = cv2.ellipse(np.zeros((130, 130, 1), np.uint8), ((65, 65), (101, 127), 0), 1, -1) > 0
    backdrop, rng = backdrops(DATA, (1280, 720))[0], np.random.default_rng(0)
    noise = rng.integers(0, 5, (740, 1280, 1), np.uint8).repeat(3, axis=2)
    for number in range(FPS * CROSSING_S):
        picture = cv2.copyMakeBorder(backdrop, 0, 0, 130, 130, cv2.BORDER_CONSTANT)
        for lane, head in enumerate(heads):
            x, y = round(20 + 1370 * ((number / FPS / CROSSING_S + lane / 4) % 1)), 30 + 170 * lane
            np.copyto(picture[y : y + 130, x : x + 130], head, where=oval)
        yield cv2.add(picture[:, 130:-130], noise[rng.integers(20) :][:720])


def _record(folder: Path, number: int) -> None:
    clip = Clip(5)
    for step in range(15):
        paste(picture := landscape(), portraits()[0], 100 + 30 * step, 150 + number % 100)
        clip.add(picture)
    start = datetime(2026, 5, 1) + timedelta(minutes=number)
    (folder / f"ch01_{start:%Y%m%d%H%M%S}.mp4").write_bytes(clip.close())


def _is_live(site: sa.Engine, name: str) -> bool:
    source = next(source for source in sources.all_sources(site) if source.name == name)
    return status_of(site, source).state in ("live", "overloaded")


def _cpu_s(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def _footprint(watch: psutil.Process) -> dict[str, int]:
    """Memory that processes share is counted once."""
    family = [watch, *watch.children(recursive=True)]
    memory = [process.memory_full_info() for process in family]
    return {
        "MB": round(sum(one.pss for one in memory) / 1e6),
        # The share of libraries varies with whatever else has loaded them; a leak shows here.
        "own MB": round(sum(one.uss for one in memory) / 1e6),
        "processes": len(family),
        "threads": sum(process.num_threads() for process in family),
        "open files": sum(process.num_fds() for process in family),
    }


if __name__ == "__main__":
    app()
