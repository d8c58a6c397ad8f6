"""Folds, grids and forests give the same results on one thread, on several, and on a cluster."""

import os
import threading
import time

import numpy as np
import pytest
from joblib import parallel_config

from dtree_core import Refusal, fit
from dtree_core.evaluation.grid_search import GridSearch
from dtree_core.training.out_of_fold import out_of_fold
from dtree_core.trees.cancellation import checkpoint
from dtree_core.trees.compilation.compiler import WORTH_LOADING
from dtree_core.trees.options import Options
from dtree_core.trees.parallel import in_parallel
from tests.trees.programs import random_data


def results():
    data = random_data(1, sizes=(150,))
    options = Options(class_weight="balanced", folds=3)
    forest = fit(data, ensemble="forest", trees=6)
    search = GridSearch(data, options, ("max_depth", "min_samples_leaf"), random=False)
    list(search.run())
    return [
        forest.fitted.predict(data.features),
        [tree.n_nodes for tree in forest.trees],
        fit(data, prune="cost-complexity", folds=3).fitted.training.alpha_path.curve.by_fold,
        out_of_fold(data, options.resolve(data)),
        search.losses,
    ]


@pytest.fixture(scope="module")
def on_one_thread():
    with parallel_config(n_jobs=1):
        return results()


def test_threads_give_the_same_results(on_one_thread):
    with parallel_config(n_jobs=3):
        assert all(map(np.array_equal, results(), on_one_thread))


def test_a_dask_cluster_gives_the_same_results(on_one_thread):
    from distributed import Client, LocalCluster

    own = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **own) as cluster, Client(cluster), parallel_config("dask"):
        assert os.getpid() not in set(in_parallel([os.getpid] * 2, 0))
        assert all(map(np.array_equal, results(), on_one_thread))


def test_large_jobs_run_at_the_same_time():
    both = threading.Barrier(2, timeout=20)
    assert sorted(in_parallel([both.wait, both.wait], WORTH_LOADING)) == [0, 1]


def test_a_jobs_refusal_reaches_the_caller():
    def refuse():
        raise Refusal("prune.too_few", n=1)

    with pytest.raises(Refusal):
        list(in_parallel([refuse, refuse], WORTH_LOADING))


def test_jobs_end_at_a_checkpoint_when_their_caller_leaves():
    started, ended = threading.Event(), threading.Event()

    def endless():
        started.set()
        try:
            while True:
                checkpoint()
                time.sleep(0.001)
        finally:
            ended.set()

    running = in_parallel([lambda: started.wait(20), endless], WORTH_LOADING)
    assert next(running)
    running.close()
    assert ended.wait(20)
