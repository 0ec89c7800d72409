"""Sizes past which work is refused at once, instead of exhausting the machine."""

from lpr.errors import InputError

LIMITS = {
    "nodes": 20_000_000,
    "links": 50_000_000,
    "bytes unpacked": 2**30,
    "characters in a label": 4000,
}


def check_size(count: int, unit: str) -> None:
    if count > LIMITS[unit]:
        raise InputError(f"{count:,} {unit} are over the limit of {LIMITS[unit]:,}.")


def check_memory(needed: float, work: str, advice: str) -> None:
    import psutil

    free = psutil.virtual_memory().available
    if needed > free:
        raise InputError(
            f"{work} needs about {needed / 1e9:,.1f} GB of memory, "
            f"and {free / 1e9:,.1f} GB is free. {advice}"
        )
