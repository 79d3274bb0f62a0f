"""Ranks of a parallel job."""

import json
import re
import socket
from pathlib import Path

import numpy as np
import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/heat_mpi.cpp"
MPIRUN = "mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader", "--mca", "pml", "ob1"
LAUNCHERS = [
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK"),
    ("PMI_RANK", "MPI_LOCALRANKID"),
    ("SLURM_PROCID", "SLURM_LOCALID"),
]


@pytest.fixture(scope="module")
def heat(shared_shop):
    flags = [word for part in ("compile", "link") for word in shared_shop.run("mpicxx", f"--showme:{part}").split()]
    shared_shop.compile("-O2", EXAMPLE, *flags, "-o", "heat")
    return shared_shop.folder / "heat"


@pytest.fixture(scope="module")
def chooser(shared_shop):
    body = """const auto by_score = [](const sycl::device& d) { return candor::local_rank_selector_v(d); };
    for (const sycl::device& d : {sycl::device(candor::local_rank_selector_v), sycl::device(by_score), sycl::device()})
      std::printf("%s ", candor::device_id(d).c_str());"""
    return shared_shop.program(body, before="#include <candor/backends.hpp>\n#include <candor/cluster.hpp>")


@pytest.mark.extended
def test_heat_is_the_same_on_any_number_of_ranks(shop, heat):
    plate = np.zeros((98, 96))
    plate[0] = 100
    for _ in range(500):
        plate[1:-1, 1:-1] = (plate[:-2, 1:-1] + plate[2:, 1:-1] + plate[1:-1, :-2] + plate[1:-1, 2:]) / 4
    (output,) = {shop.attempt(*MPIRUN, "-n", ranks, heat).stdout for ranks in "124"}
    assert float(re.search(r"mean of ([\d.]+)", output)[1]) == pytest.approx(plate[1:-1].mean(), abs=1e-3)


@pytest.mark.extended
def test_ranks_lower_once_and_are_named_in_logs_and_traces(shop, heat):
    libraries = shop.with_lowering(f'echo >> starts; exec "{shop.build}/lib/candor/candor-lower"')
    result = shop.attempt(*MPIRUN, "-n", "4", heat, LD_LIBRARY_PATH=libraries, CANDOR_LOG="info", CANDOR_TRACE="t.json")
    assert result.returncode == 0, result.stderr
    lowered = 0
    for rank in range(4):
        assert f"candor: info: [{socket.gethostname()} rank {rank}] " in result.stderr
        events = json.loads((shop.folder / f"t.rank{rank}.json").read_text())
        lowered += sum(event["name"].startswith("lower ") for event in events)
    assert lowered == len(shop.entries()) == len((shop.folder / "starts").read_text()) == 1


@pytest.mark.parametrize(("rank", "local"), LAUNCHERS)
def test_each_local_rank_gets_its_own_gpu(shop, driver, chooser, rank, local):
    settings = driver("cuda-stand-in") | {"STAND_IN_DEVICES": 3, rank: 17}
    for number, gpu in (0, 0), (" 2\r", 2), (4, 1):
        assert shop.run(chooser, **settings, **{local: number}) == f"cuda:{gpu} cuda:{gpu} cuda:0 "
        by_setting = settings | {local: number, "ONEAPI_DEVICE_SELECTOR": "CUDA:Rank"}
        assert shop.run(chooser, **by_setting) == f"cuda:{gpu} " * 3


def test_mpirun_counts_before_the_allocation_that_it_runs_in(shop, driver, chooser):
    settings = driver("cuda-stand-in") | {"STAND_IN_DEVICES": 3, "SLURM_LOCALID": 0, "OMPI_COMM_WORLD_LOCAL_RANK": 1}
    assert shop.run(chooser, **settings).startswith("cuda:1 ")


def test_without_a_gpu_or_a_job_the_selector_is_the_default_one(shop, chooser):
    assert shop.run(chooser, ONEAPI_DEVICE_SELECTOR="cpu:rank", SLURM_LOCALID=5) == "cpu:0 " * 3
    assert shop.run(chooser, ONEAPI_DEVICE_SELECTOR="cpu:rank") == "cpu:0 " * 3


def test_a_diagnostic_names_host_and_rank_once(shop):
    program = shop.program("")
    settings = {"ONEAPI_DEVICE_SELECTOR": "cuda:9", "SLURM_PROCID": 17, "SLURM_LOCALID": 1}
    as_json, text = shop.run(program, **settings).split("\n", 1)
    failure = json.loads(as_json)
    assert failure["causes"]
    assert (failure["facts"]["host"], failure["facts"]["rank"]) == (socket.gethostname(), "17")
    assert text.count(f" 17 on {socket.gethostname()}") == 1
    assert "rank" not in json.loads(shop.run(program, ONEAPI_DEVICE_SELECTOR="cuda:9").split("\n")[0])["facts"]
