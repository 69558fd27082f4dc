import os
import shutil
import signal

import numpy as np
import passerby
import pytest
from distributed import Client, LocalCluster

OPTIONS = {"seeds": 3, "vary": {"crowd.all.count": np.array([5, 40]), "crowd.all.choose": ["nearest", "random"]}}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """Two worker processes, whose working folder has none of the scene's files."""
    before = os.getcwd()
    os.chdir(tmp_path_factory.mktemp("workers"))
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    os.chdir(before)
    with cluster, Client(cluster) as client:
        yield client


def files(sweep):
    return [(sweep.folder / name).read_text() for name in ("results.csv", "means.csv", "index.html")]


def test_a_sweep_is_that_of_the_command_line(project, command):
    command("sweep . --out theirs --seeds 3 --vary crowd.all.count=5,40 --vary crowd.all.choose=nearest,random")
    told = []
    ours = passerby.sweep(".", "ours", **OPTIONS, progress=lambda done, runs: told.append((done, runs)))
    assert files(ours) == files(passerby.Sweep("theirs"))
    assert (told[0], told[-1]) == ((0, 12), (12, 12))
    assert ours.results().groupby("crowd.all.count").people.mean().to_dict() == {5: 7, 40: 42}
    assert ours.means().query("quantity == 'people'").difference.tolist()[1:] == [0, 35, 35]


def test_a_cluster_finishes_an_interrupted_sweep_without_the_scenes_files(project, client):
    def interrupt(done, runs):
        if done == 4:
            raise KeyboardInterrupt

    def hide_the_plan(done, runs):
        (project / "hall.wkt").unlink(missing_ok=True)
        told.append(done)

    local, told = passerby.sweep(".", "local", **OPTIONS), []
    with pytest.raises(KeyboardInterrupt):
        passerby.sweep(".", "cluster", **OPTIONS, client=client, progress=interrupt)
    assert (passerby.Sweep("cluster").results().ended == "not run").sum() == 8
    assert files(passerby.sweep(".", "cluster", **OPTIONS, client=client, progress=hide_the_plan)) == files(local)
    assert told == list(range(4, 13))


def test_whole_runs_come_back_from_a_cluster_and_failures_are_marked(project, client):
    # The second would never fit on a disk.
    crowded = {"crowd.all.goal": [], "crowd.all.count": 3000, "level.ground.plan": "wide.wkt"}
    options = {"vary": {"duration": [0.5, 3e7]}, "set": crowded}
    (project / "wide.wkt").write_text("POLYGON ((0 0, 90 0, 90 90, 0 90, 0 0))")
    with pytest.raises(passerby.SweepError, match="1 of 2 runs failed"):
        passerby.sweep(".", "sweep", seeds=1, **options, record="all", client=client)
    results = passerby.Sweep("sweep").results()
    assert results.ended.tolist() == ["duration", "failed"]
    assert "may need" in results.error[1]
    shutil.move(project / "sweep" / results.run[0], "moved")
    assert passerby.Run("moved").resume(1).trajectories("sam").time.max() == 1


def test_a_sweep_on_a_cluster_is_the_same_when_a_worker_is_killed(project, client):
    options, killed = {"seeds": 20, "vary": {"crowd.all.count": [100, 200]}}, []

    def kill_a_busy_worker(done, runs):
        if done == 3:
            address = next(address for address, tasks in client.processing().items() if tasks)
            killed.append(client.run(os.getpid, workers=[address])[address])
            os.kill(killed[0], signal.SIGKILL)

    survived = passerby.sweep(".", "cluster", **options, client=client, progress=kill_a_busy_worker)
    assert len(killed) == 1
    assert files(survived) == files(passerby.sweep(".", "local", **options))
