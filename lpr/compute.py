"""How work gets done: compiled kernels, threads, independent jobs and cached results."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache, wraps
from numbers import Integral
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

from lpr.errors import InputError

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
T = TypeVar("T")

# Kernels release the GIL and run on plain threads. Unlike numba's parallel mode, that compiles
# quickly, is safe inside joblib and Dask workers, and lets NumPy formulas share the threads.
kernel = numba.njit(nogil=True, cache=True, error_model="numpy")

_thread = threading.local()


def in_threads(task: Callable[[int, int], T], worthwhile: bool = True) -> list[T]:
    """Call `task(part, parts)` once per thread. NUMBA_NUM_THREADS sets how many there are."""
    parts = thread_count() if worthwhile else 1
    if parts == 1:
        return [task(0, 1)]
    with ThreadPoolExecutor(parts, initializer=lambda: setattr(_thread, "nested", True)) as pool:
        return list(pool.map(task, range(parts), [parts] * parts))


def thread_count() -> int:
    return 1 if getattr(_thread, "nested", False) else vars(numba.config)["NUMBA_NUM_THREADS"]


def one_blas_thread() -> AbstractContextManager:
    """A threaded BLAS splits its sums by thread count, which would change results' last digits."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> Any:
    import scipy.linalg  # noqa: F401  # loads SciPy's BLAS, so that the controller finds it
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def run_jobs(
    job: Callable[..., T], arguments: Sequence[tuple], n_jobs: int | None, title: str
) -> list[T]:
    """Run independent jobs through joblib, in order, with a progress bar once they take a while."""
    from joblib import Parallel, delayed

    if n_jobs is not None and (
        type(n_jobs) is bool or not isinstance(n_jobs, Integral) or not n_jobs
    ):
        raise InputError(f"n_jobs must be a number of processes, or -1 for all, not {n_jobs!r}.")
    done = Parallel(n_jobs, return_as="generator")(delayed(job)(*each) for each in arguments)
    return list(progress(title, len(arguments), done))


def progress(title: str, total: int, steps: Iterable | None = None) -> Any:
    """A bar that shows itself only once the work has taken a few seconds."""
    from tqdm import tqdm

    return tqdm(steps, title, total, delay=3, leave=False)


def cached_on_owner(function: Callable[..., T]) -> Callable[..., T]:
    """Keep a function's result in its first argument's `cache`, so it lives as long as that."""

    @wraps(function)
    def look_up(owner: Any, *arguments: Any) -> T:
        key = (function, *arguments)
        if key not in owner.cache:
            with owner.cache.setdefault(("lock", key), threading.Lock()):  # one thread computes
                if key not in owner.cache:
                    owner.cache[key] = function(owner, *arguments)
        return owner.cache[key]

    return look_up


def read_only(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array


def distinct(keys: Ints) -> Ints:
    """Each key once, in increasing order. Sorting is several times quicker than NumPy's hashing."""
    keys = np.sort(keys)
    return keys[np.r_[True, keys[1:] > keys[:-1]]] if len(keys) else keys


def is_among(keys: Ints, ordered: Ints) -> Bools:
    return np.append(ordered, -1)[np.searchsorted(ordered, keys)] == keys
