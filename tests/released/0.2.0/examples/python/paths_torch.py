"""Shortest paths in PyTorch tensors: once by a plain run, and again by replaying a CUDA graph."""

from pathlib import Path

import torch

import swingle

vertices, degree = 1_000_000, 8
targets = torch.randint(vertices, (vertices, degree), dtype=torch.int32, device="cuda")
lengths = torch.randint_like(targets, 1, 100)
distances = torch.full((vertices,), -1, dtype=torch.int32, device="cuda")  # -1: not reached

program = swingle.Program(Path(__file__).with_name("paths.cu"), "Visit", device=targets.device, policy="priority")
program["Visit"].set_args(targets=targets, lengths=lengths, distances=distances.view(torch.uint32), degree=degree)
program["Visit"].push(vertex=0, distance=0)
program.run()  # in the tensors' own memory, on PyTorch's current stream
print("the farthest vertex is at", distances.max().item())

with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
    distances.fill_(-1)
    program.enqueue()
    farthest = distances.max()
lengths *= 2
graph.replay()
program.wait()  # only this tells whether the replay succeeded
print("with edges twice as long, at", farthest.item())
