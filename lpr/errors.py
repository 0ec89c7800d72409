"""The one error that bad input raises, and the checks that several modules share."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from itertools import islice
from numbers import Integral
from typing import Any


class InputError(ValueError):
    """Something that the user gave cannot be used. The message says what, and what to change."""


def unknown(kind: str, name: Any, known: Iterable[Any], hint: str = "") -> InputError:
    """The error for a name that is not among `known`, with a near match where there is one."""
    # Matching is slow, so it gives up on very many names rather than delay the error.
    spelled = {str(other).casefold(): other for other in islice(known, 200_000)}
    near = get_close_matches(str(name).casefold(), spelled, n=1)
    advice = f"Did you mean {spelled[near[0]]!r}?" if near else hint
    return InputError(f"Unknown {kind} {name!r}. {advice}".strip())


def check_choice(kind: str, name: Any, known: Collection[str]) -> None:
    if not isinstance(name, str) or name not in known:
        raise unknown(kind, name, known, f"Choose from {', '.join(known)}.")


def check_count(name: str, value: Any, least: int) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_seed(seed: Any, repeats: int = 1) -> None:
    """Repeat i is fitted with seed + i, and scikit-learn takes no seed from 2³² on."""
    check_count("seed", seed, 0)
    if int(seed) + repeats > 2**32:
        raise InputError(f"seed must be at most {2**32 - repeats:,}, not {seed:,}.")
