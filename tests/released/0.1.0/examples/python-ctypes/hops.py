"""Searches a graph in place: in PyTorch tensors on the GPU, or else in NumPy arrays on the CPU back end.

LD_LIBRARY_PATH=PREFIX/lib python3 hops.py
"""

import sys
from contextlib import closing
from ctypes import Structure, c_uint32, c_void_p
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# isort: split
import swingle

try:
    import torch  # type: ignore[import-not-found, unused-ignore]

    HAS_GPU = torch.cuda.is_available()
except ImportError:
    HAS_GPU = False

SOURCE = Path(__file__).with_name("hops.cu")
DEGREE = 4
UNREACHED = 2**31 - 1


# The procedure's structs, member for member.
class Args(Structure):
    _fields_ = (("neighbours", c_void_p), ("hops", c_void_p), ("degree", c_uint32))


class Visit(Structure):
    _fields_ = (("vertex", c_uint32), ("hops", c_uint32))


def search_with_torch(graph: NDArray[np.int32]) -> NDArray[np.int32]:
    program = swingle.Program(SOURCE, "Visit", "priority", swingle.BACKEND_CUDA, torch.cuda.current_device())
    with closing(program), torch.cuda.stream(torch.cuda.Stream()):
        neighbours = torch.from_numpy(graph).cuda()
        hops = torch.full((len(graph),), UNREACHED, dtype=torch.int32, device="cuda")

        # The run works in the tensors' own memory, and the stream orders it between PyTorch's kernels.
        args = Args(neighbours.data_ptr(), hops.data_ptr(), DEGREE)
        program.start(args, Visit(vertex=0, hops=0), torch.cuda.current_stream().cuda_stream)
        tidied = hops.masked_fill(hops == UNREACHED, -1)

        program.wait()  # only this tells whether the run succeeded
        return np.asarray(tidied.cpu())


def search_with_numpy(graph: NDArray[np.int32]) -> NDArray[np.int32]:
    hops = np.full(len(graph), UNREACHED, dtype=np.int32)
    with closing(swingle.Program(SOURCE, "Visit", "priority", swingle.BACKEND_CPU)) as program:
        program.start(Args(graph.ctypes.data, hops.ctypes.data, DEGREE), Visit(vertex=0, hops=0))
        program.wait()
    return np.where(hops == UNREACHED, -1, hops)


def search_level_by_level(graph: NDArray[np.int32]) -> NDArray[np.int32]:
    hops = np.full(len(graph), -1, dtype=np.int32)
    hops[0] = level = 0
    while (reached := graph[hops == level]).size > 0:
        level += 1
        hops[reached[hops[reached] < 0]] = level
    return hops


def main() -> int:
    vertices = 1_000_000 if HAS_GPU else 2_000
    graph = np.random.default_rng(1).integers(vertices, size=(vertices, DEGREE), dtype=np.int32)
    hops = search_with_torch(graph) if HAS_GPU else search_with_numpy(graph)
    right = np.array_equal(hops, search_level_by_level(graph))
    print(
        f"reached {np.count_nonzero(hops >= 0)} of {vertices} vertices in up to {hops.max()} hops",
        f"with {'PyTorch on the GPU' if HAS_GPU else 'NumPy on the CPU'}: {'right' if right else 'wrong'}",
    )
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
