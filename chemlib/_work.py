"""Long jobs: cut to a memory budget, shared among cores, and shown as one progress bar."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from functools import cache
from itertools import chain
from math import ceil
from time import monotonic
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import ThreadpoolController

T = TypeVar("T")

BUDGET = 8_000_000  # numbers that one piece of a job may hold: 64 MB
CACHE = 100_000  # numbers that the processor keeps close at hand, for work of many passes
RUNS_EACH = 8  # deliveries of work to each process: enough for them to finish together
PATIENCE = 2.0  # seconds of work before a progress bar appears

# glibc reuses freed memory only in blocks up to the largest freed so far (at most 32 MiB; see
# mallopt(3)). Freeing one, untouched, spares each fold from asking the system for its arrays.
np.empty(4_000_000)

_inside_job: ContextVar[bool] = ContextVar("inside_job", default=False)
_thread_pools = cache(ThreadpoolController)  # finding them takes milliseconds


def pieces(n_items: int, numbers_each: int, budget: int | None = None) -> list[slice]:
    """Cut `n_items` into runs that each stay within a `budget`, by default that of memory."""
    size = max(1, (budget or BUDGET) // max(1, numbers_each))
    return [slice(start, min(start + size, n_items)) for start in range(0, n_items, size)]


def run(
    function: Callable[[Any], T], jobs: Sequence[Any], n_jobs: int | None, description: str
) -> list[T]:
    """Call `function` on each job, in order. The results do not depend on `n_jobs`."""
    if len(jobs) == 1:
        return [function(jobs[0])]
    results: Iterable[T]
    with one_thread():
        if (workers := effective_n_jobs(n_jobs)) == 1:
            results = (_call(function, job) for job in jobs)
        else:
            # Jobs that travel together share one copy of their data, and whatever is cached on it.
            runs = pieces(len(jobs), 1, ceil(len(jobs) / (RUNS_EACH * workers)))
            calls = (delayed(_call_each)(function, jobs[piece]) for piece in runs)
            results = chain.from_iterable(Parallel(n_jobs, return_as="generator")(calls))
        return list(progress(results, len(jobs), description))


def is_one_of_many() -> bool:
    """Whether the code that asks is one of the several jobs of a `run`, at any depth."""
    return _inside_job.get()


def one_thread() -> AbstractContextManager[Any]:
    """Keep BLAS to one thread, since their number changes the last digit of a matrix product."""
    return nullcontext() if is_one_of_many() else _thread_pools().limit(limits=1, user_api="blas")


def progress(steps: Iterable[T], total: int, description: str) -> Iterator[T]:
    """Pass `steps` through, with a bar if they take long, unless an outer loop shows its own."""
    steps, start = iter(steps), monotonic()
    for done, step in enumerate(steps, 1):
        yield step
        if monotonic() - start > PATIENCE and done < total and not is_one_of_many():
            from tqdm import tqdm  # most calls never get this far

            yield from tqdm(steps, description, total, leave=False, initial=done)


def _call_each(function: Callable[[Any], T], jobs: Sequence[Any]) -> list[T]:
    with one_thread():
        return [_call(function, job) for job in jobs]


def _call(function: Callable[[Any], T], job: Any) -> T:
    token = _inside_job.set(True)
    try:
        return function(job)
    finally:
        _inside_job.reset(token)
