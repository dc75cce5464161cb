"""Shortest paths in NumPy arrays on the CPU back end, checked against Bellman-Ford."""

import sys
from pathlib import Path

import numpy as np

import swingle

vertices, degree, unreached = 1_000, 4, 2**32 - 1
random = np.random.default_rng(1)
targets = random.integers(vertices, size=(vertices, degree), dtype=np.int32)
lengths = random.integers(1, 100, size=(vertices, degree), dtype=np.int32)
distances = np.full(vertices, unreached, dtype=np.uint32)

with swingle.Program(Path(__file__).with_name("paths.cu"), "Visit", device="cpu", policy="priority") as program:
    program["Visit"].set_args(targets=targets, lengths=lengths, distances=distances, degree=degree)
    program["Visit"].push(vertex=0, distance=0)
    program.run()

expected = np.full(vertices, unreached, dtype=np.int64)
expected[0] = 0
while (expected[targets] > expected[:, None] + lengths).any():
    np.minimum.at(expected, targets, expected[:, None] + lengths)
is_right = np.array_equal(distances, expected)
print(f"reached {np.count_nonzero(distances != unreached)} of {vertices} vertices:", "right" if is_right else "wrong")
sys.exit(0 if is_right else 1)
