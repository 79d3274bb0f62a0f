"""Matrix units and command graphs, against CUDA's own."""

from weaknesses import on_gpu
from workbench import Bench


def matrix_units(bench: Bench) -> None:
    on_gpu(bench, "joint_matrix against wmma", "matrix_units.cpp", 4096)


def graphs(bench: Bench) -> None:
    on_gpu(bench, "A graph of 100 kernels, against cuGraphLaunch", "graphs.cpp", 0)
