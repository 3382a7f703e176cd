"""Memory, two cores and import time. Each is measured in a process of its own."""

import os
import subprocess
import sys

SETUP = """
import resource, time
import numpy as np
from sklearn.pipeline import make_pipeline
from chemlib.datasets import load_gasoline, load_wage, make_mixtures
from chemlib.genetic import GeneticSelector
from chemlib.models import PLS
from chemlib.resampling import *
from chemlib.trees import RandomForestRegressor
from chemlib.validation import permutation_test
gasoline, wage = load_gasoline(), load_wage()
mixtures = make_mixtures(600, 400, interference=0.3, random_state=0)
"""
LARGE_JOBS = {
    "Leave-one-out of PLS(10), 2,000 × 1,000": (
        "make_mixtures(2000, 1000, interference=0.3, random_state=0)",
        "cross_validate(PLS(10), data.X, data.y, cv=LeaveOneOut())",
    ),
    "10,000 bootstrap resamples of PLS(5), BCa intervals, gasoline": (
        "gasoline",
        "bootstrap_coefficients(PLS(5), data.X, data.y, n_resamples=10_000, method='bca')",
    ),
    "10,000 bootstrap resamples of PLS(5), .632+, 600 × 400": (
        "mixtures",
        "bootstrap_error(PLS(5), data.X, data.y, n_resamples=10_000)",
    ),
    "GeneticSelector, 100 × 20,000": (
        "make_mixtures(100, 20_000, interference=0.3, random_state=0)",
        "GeneticSelector().fit(data.X, data.y)",
    ),
}
LONG_JOBS = {
    "Nested GeneticSelector, 10 folds × 3, gasoline": (
        "cross_validate(make_pipeline(GeneticSelector(), Tuned(PLS(10))), gasoline.X, gasoline.y, "
        "cv=KFold(10, n_repeats=3), n_jobs=k).predictions"
    ),
    "permutation_test of tuned PLS, 399 shuffles, 600 × 400": (
        "permutation_test(Tuned(PLS(10)), mixtures.X, mixtures.y, n_permutations=399, n_jobs=k)"
        ".permuted_errors"
    ),
    "Forest of 500 trees, 10 folds, Wage": (
        "cross_validate(RandomForestRegressor(500), wage.X, wage.y, n_jobs=k).predictions"
    ),
}
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def numbers_from(code, threads=ONE_THREAD):
    """What some code prints, when run in a fresh process."""
    settings = {k: v for k, v in os.environ.items() if k not in ONE_THREAD}
    settings |= threads | {"TQDM_DISABLE": "1"}
    # A process inherits its parent's peak memory, so a small one stands in between.
    go_between = "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))"
    command = [sys.executable, "-c", go_between, sys.executable, "-c", code]
    printed = subprocess.check_output(command, env=settings, text=True)
    return [float(word) for word in printed.split()]


def seconds_and_peak(data, call):
    """The processor time of a call, and the whole process's peak memory in MB."""
    seconds, peak = numbers_from(
        f"{SETUP}data = {data}\nstart = time.process_time()\n{call}\n"
        "print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    )
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)  # bytes there, else kB


def one_and_two_cores(call):
    """The elapsed time with n_jobs of 1 and of 2, under default settings, start-up included."""
    return numbers_from(
        f"{SETUP}results = []\nfor k in 1, 2:\n    start = time.perf_counter()\n"
        f"    results.append({call})\n    print(time.perf_counter() - start)\n"
        "assert np.array_equal(*results)",
        threads={},
    )


def import_seconds(module):
    code = f"import time; t = time.process_time(); import {module}; print(time.process_time() - t)"
    return min(numbers_from(code)[0] for _ in range(5))
