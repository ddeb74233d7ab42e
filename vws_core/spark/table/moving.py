"""Putting a partition's committed files in place. Each step may be repeated, so a killed run is simply done again."""

from collections.abc import Collection
from contextlib import suppress

from vws_core.spark.storage.local import LocalLocation
from vws_core.spark.storage.location import Location, StorageError


def names_in(folder: Location | None) -> set[str]:
    return set() if folder is None else {entry.name for entry in folder.entries()}


def move_in(staged: Location | None, target: Location, incoming: Collection[str], dropped: Collection[str]) -> None:
    """Move the `incoming` files from `staged` into `target` and delete the `dropped` ones, touching nothing else.

    A reader never sees old and new rows together. Where whole folders can be moved, it sees all of one or the other.
    """
    if staged is not None and incoming and not target.is_object_store:
        if not target.exists():
            parent = next(target.ancestors())
            parent.make_folder()
            staged.rename(target)
            parent.sync()
            return
        if dropped and not target.contains(staged) and _swap(staged, target, incoming, dropped):
            next(target.ancestors()).sync()
            return
    for name in dropped:
        (target / name).delete()
    if staged is not None:
        for name in incoming:
            (staged / name).rename(target / name)
    if incoming or dropped:
        target.sync()


def _swap(staged: Location, target: Location, incoming: Collection[str], dropped: Collection[str]) -> bool:
    """Replace the whole folder, if the new one can be made its equal in all but the job's own files."""
    others = names_in(target).difference(dropped)
    if isinstance(staged, LocalLocation) and isinstance(target, LocalLocation):
        with suppress(StorageError):
            staged.protect_like(target)
            for name in names_in(staged).difference(incoming):
                (staged / name).delete()
            for name in others:
                (target / name).link(staged / name)
            staged.sync()
            if staged.protection() == target.protection() and staged.exchange(target):
                return True
    if others or names_in(staged) != set(incoming) or staged.protection() != target.protection():
        return False
    if isinstance(target, LocalLocation) and target.path.is_symlink():
        return False
    try:
        target.rename(next(staged.ancestors()) / f"old-{staged.name}")
    except StorageError:  # Such as a mount point, or a folder with snapshots.
        return False
    staged.rename(target)
    return True
