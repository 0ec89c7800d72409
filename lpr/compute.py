"""How work gets done: compiled kernels, threads, independent jobs and cached results."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache, lru_cache, wraps
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
T = TypeVar("T")

# Kernels release the GIL and run on plain threads. Unlike numba's parallel mode, that compiles
# quickly, is safe inside joblib and Dask workers, and lets NumPy formulas share the threads.
kernel = numba.njit(nogil=True, cache=True, error_model="numpy")

_thread = threading.local()
_imported_by = os.getpid()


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


def openmp_threads() -> AbstractContextManager:
    """Our number of threads for the OpenMP libraries loaded so far, or one in a forked process.

    A fork inherits OpenMP's record of its workers but not the workers, and would wait for them for
    ever. A model must have no thread count of its own, which would overrule this one.
    """
    return _openmp_pools(len(sys.modules)).limit(limits=1 if _is_forked() else thread_count())


def _is_forked() -> bool:
    is_worker = multiprocessing.parent_process() is not None  # perhaps before lpr was imported
    by_fork = multiprocessing.get_start_method(allow_none=True) == "fork"
    return os.getpid() != _imported_by or (is_worker and by_fork)


@lru_cache(maxsize=1)
def _openmp_pools(n_modules: int) -> Any:
    """Finding them is slow, so it is done again only after an import, which may have loaded one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="openmp")


def run_jobs(
    job: Callable[..., T], arguments: Sequence[tuple], n_jobs: int | None, title: str
) -> list[T]:
    """Run independent jobs through joblib, in order, with a progress bar once they take a while."""
    from joblib import Parallel, delayed
    from tqdm import tqdm

    done = Parallel(n_jobs, return_as="generator")(delayed(job)(*each) for each in arguments)
    return list(tqdm(done, title, total=len(arguments), delay=3, leave=False))


def cached_on_owner(function: Callable[..., T]) -> Callable[..., T]:
    """Keep a function's result in its first argument's `cache`, so it lives as long as that."""

    @wraps(function)
    def look_up(owner: Any, *arguments: Any) -> T:
        key = (function, *arguments)
        if key not in owner.cache:
            owner.cache[key] = function(owner, *arguments)
        return owner.cache[key]

    return look_up
