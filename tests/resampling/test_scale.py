"""Large jobs stay within bounds, run on a cluster, and can be interrupted."""

import subprocess
import sys
import tracemalloc
from queue import Empty

import joblib
import pytest
from dask.distributed import Client
from jupyter_client.manager import start_new_kernel
from numpy.testing import assert_array_equal
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_info, threadpool_limits

from chemlib.genetic import GeneticSelector
from chemlib.models import OLS, PLS, ElasticNet, KNNClassifier, Ridge
from chemlib.preprocessing import MSC
from chemlib.resampling import (
    LeaveOneOut,
    Tuned,
    bootstrap_coefficients,
    cross_validate,
    double_cross_validate,
)
from chemlib.validation import ApplicabilityDomain, permutation_test

WINDOWS = [(range(k, k + 200), [k + 200]) for k in range(300)]  # each leaves most rows out
LARGE = {
    "leave-one-out": ((2000, 1000), lambda X, y: cross_validate(PLS(10), X, y, cv=LeaveOneOut())),
    "bootstrap": ((60, 401), lambda X, y: bootstrap_coefficients(PLS(5), X, y, n_resamples=10_000)),
    "genetic": ((100, 20_000), lambda X, y: GeneticSelector(n_generations=20).fit(X, y)),
    "ridge": ((2000, 1000), lambda X, y: cross_validate(Ridge(), X, y, cv=LeaveOneOut())),
    # Each fit of these holds a copy of its training set, so the fits must not be kept.
    "domain": ((400, 500), lambda X, y: ApplicabilityDomain("neighbours", cv=400).fit(X)),
    "double": ((200, 5000), lambda X, y: double_cross_validate(KNNClassifier(), X, y > 0)),
    "net": (
        (20, 800),
        lambda X, y: bootstrap_coefficients(ElasticNet(0.5, l1_ratio=0.005), X, y, n_resamples=40),
    ),
    "windows": ((3000, 60), lambda X, y: cross_validate(OLS(), X, y, cv=WINDOWS)),
    "shuffles": (
        (215, 100),
        lambda X, y: permutation_test(PLS(20), X, y, cv=215, n_permutations=25),
    ),
}


@pytest.mark.parametrize("job", LARGE)
def test_memory_stays_bounded(rng, job):
    (n, p), call = LARGE[job]
    X, y = rng.normal(size=(n, p)), rng.normal(size=n)
    tracemalloc.start()
    try:
        call(X, y)
        assert 1e6 < tracemalloc.get_traced_memory()[1] < 250e6
    finally:
        tracemalloc.stop()


def test_a_nested_search_runs_on_a_dask_cluster(gasoline):
    model = make_pipeline(GeneticSelector(population_size=10, n_generations=3), Tuned(PLS(5)))
    here = cross_validate(model, gasoline.X, gasoline.y, cv=4)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with Client(dashboard_address=None, **options) as client, joblib.parallel_config("dask"):
        there = cross_validate(model, gasoline.X, gasoline.y, cv=4, n_jobs=-1)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    assert_array_equal(there.predictions, here.predictions)


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_an_interrupted_kernel_carries_on(gasoline, n_jobs):
    manager, client = start_new_kernel()

    def start(model):
        return f"cross_validate({model}, data.X, data.y, n_jobs={n_jobs}).error"

    try:
        imports = "from chemlib import datasets, genetic, models; from chemlib.resampling import *"
        setup = f"{imports}; from sklearn.pipeline import *; data = datasets.load_gasoline()"
        client.execute_interactive(setup, timeout=300)
        endless = "make_pipeline(genetic.GeneticSelector(n_generations=10**6), models.PLS())"
        client.execute(f"print('started', flush=True); {start(endless)}", stop_on_error=False)
        while client.get_iopub_msg(timeout=300)["msg_type"] != "stream":
            pass
        with pytest.raises(Empty):  # let it get well into the work
            client.get_shell_msg(timeout=4)
        manager.interrupt_kernel()
        assert client.get_shell_msg(timeout=300)["content"]["ename"] == "KeyboardInterrupt"

        asked = {
            "error": start("make_pipeline(genetic.GeneticSelector(n_generations=1), models.PLS())")
        }
        reply = client.execute_interactive("", user_expressions=asked, timeout=300)["content"]
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    model = make_pipeline(GeneticSelector(n_generations=1), PLS())
    error = float(reply["user_expressions"]["error"]["data"]["text/plain"])
    assert error == pytest.approx(cross_validate(model, gasoline.X, gasoline.y).error)


def test_the_models_import_nothing_heavy_beyond_scikit_learn():
    code = (
        "import sys, sklearn.base; before = {name.split('.')[0] for name in sys.modules};"
        "import chemlib.models; print(*{name.split('.')[0] for name in sys.modules} - before)"
    )
    added = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "chemlib" in added and not added & {"matplotlib", "IPython", "tqdm", "openpyxl", "bs4"}


def test_n_jobs_changes_no_digit_when_blas_has_several_threads(rng):
    X, y = rng.normal(size=(600, 400)), rng.normal(size=600)
    model = make_pipeline(MSC(), Ridge())
    with threadpool_limits(2, "blas"):
        one, two = (cross_validate(model, X, y, cv=3, n_jobs=k).predictions for k in (1, 2))
        threads = {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}
    assert_array_equal(one, two)
    assert threads == {2}  # the user's setting is back
