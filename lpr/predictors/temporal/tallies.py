"""A tally sums up one stream of events in a few numbers: how lately, how many, how many of late."""

import numpy as np

from lpr.compute import Floats, kernel

SCALES = 6  # half-lives
NEVER = 1e30  # the age of what has not happened
MOST_HALVINGS = 100  # past this a count is 0, which spares working out the power

# A tally's slots: the last event's time, the count, and the count decayed to then at each scale.
LAST, COUNT, DECAYED = range(3)
PARTS = ["age", "count", *(f"decayed {j}" for j in range(SCALES))]  # what `read` makes of them
WIDTH = len(PARTS)


@kernel
def add(tally: Floats, now: float, lives: Floats) -> None:
    for j in range(SCALES):
        tally[DECAYED + j] = decayed(tally, now, lives, j) + 1
    tally[LAST], tally[COUNT] = now, tally[COUNT] + 1


@kernel
def read(tally: Floats, now: float, lives: Floats, out: Floats) -> None:
    out[LAST], out[COUNT] = age(tally, now), tally[COUNT]
    for j in range(SCALES):
        out[DECAYED + j] = decayed(tally, now, lives, j)


@kernel
def age(tally: Floats, now: float) -> float:
    return now - tally[LAST] if tally[COUNT] else NEVER


@kernel
def decayed(tally: Floats, now: float, lives: Floats, j: int) -> float:
    """The count, with each event worth half as much for every `lives[j]` gone by."""
    halvings = age(tally, now) / lives[j]
    return tally[DECAYED + j] * np.exp2(-halvings) if halvings < MOST_HALVINGS else 0.0
