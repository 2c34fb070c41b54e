"""What `vistapulse analyze` shows while it works, and when it ends."""

from collections import Counter
from pathlib import Path

from ..errors import UserError
from ..language import _
from ..monitor.cluster import Cluster
from ..monitor.folders import Tree, no_media
from ..monitor.intake import Stored, store_files
from ..monitor.jobs import CHANGED, UnfinishedError, check_one_start_fits
from ..monitor.readings import Reader
from ..monitor.start_time import parse_start
from ..monitor.workers import Workers
from ..store.database import open_site
from ..store.spots import clean_spot_name, site_zone
from .progress import close_with, console, progress_bar, remark


def store_tree(
    paths: list[Path], tree: Tree, spot: str, start: str | None, readers: Workers | Cluster
) -> None:
    spot, engine = clean_spot_name(spot), open_site()
    zone = site_zone(engine)
    start_utc = None if start is None else parse_start(start, zone)
    if isinstance(readers, Workers):
        Reader()  # a missing model is said once, and not for each file
    listing = tree.settle()
    sizes = {found.path: found.size + 1 for found in listing.finished}
    if start_utc:
        check_one_start_fits(list(sizes))
    errors = no_media(paths) + listing.failures
    errors += [UnfinishedError(CHANGED, file=found.path) for found in listing.unfinished]
    counts, shares, bar = Counter[str](), dict[Path, float](), progress_bar()
    task = bar.add_task("", total=sum(sizes.values()))

    def advance(path: Path, share: float) -> None:
        bar.advance(task, sizes[path] * (share - shares.get(path, 0)))
        bar.update(task, description=f"{counts['files']}/{len(listing.finished)} {path.name}")
        shares[path] = share

    def done(path: Path, result: Stored | UserError | None) -> None:
        counts["files"] += 1
        advance(path, 1)
        if isinstance(result, UserError):
            errors.append(result)
        elif result is None:
            counts["known"] += 1
            print(
                _(
                    "{file} was stored before, and counts once. The Spots page can move it.",
                    file=path,
                )
            )
        else:
            counts.update(stored=1, visits=len(result.outcome.visits))
            began = f"{result.start_utc.astimezone(zone):%Y-%m-%d %H:%M:%S}"
            line = _(
                "{file}: visits stored at {spot}: {count}, from {start}",
                file=path,
                spot=spot,
                count=len(result.outcome.visits),
                start=began,
            )
            print(line, flush=True)
            remark(path, result.outcome.remarks())

    with bar:
        store_files(engine, spot, listing.finished, start_utc, readers, advance, done)
    if len(listing.finished) > 1:
        console.print(
            _(
                "New files: {stored}, with visits: {visits}. Stored before: {known}.",
                **{name: counts[name] for name in ("stored", "visits", "known")},
            )
        )
    for error in errors:
        if isinstance(error, UnfinishedError):
            console.print(str(error))
    close_with([error for error in errors if not isinstance(error, UnfinishedError)])
