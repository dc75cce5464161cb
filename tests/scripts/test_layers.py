"""Plants each kind of fault in a small tree, and expects scripts/layers.py to name it."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/layers.py"


def faults_in(tree: dict[str, list[str]], *arguments: str) -> list[str]:
    """The tree gives each file's includes, which start on its second line."""
    with tempfile.TemporaryDirectory() as root:
        for name, headers in tree.items():
            file = Path(root, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("#include <stdio.h>\n" + "".join(f'#include "{header}"\n' for header in headers))
        result = subprocess.run([sys.executable, SCRIPT, *arguments], cwd=root, capture_output=True, text=True)
    faults = [line.strip() for line in result.stderr.splitlines()[:-1]]
    assert result.returncode == (1 if faults else 0), result
    return faults


class Layers(unittest.TestCase):
    def test_allowed_arrows(self) -> None:
        for file, header in [
            ("common/problem.h", "include/swingle/swingle.h"),
            ("common/formats/npy.c", "common/os/files.h"),
            ("include/swingle/worker.cuh", "runtime/device/core/watchdog.cuh"),
            ("include/swingle/worker.cuh", "queue/ring.cuh"),
            ("runtime/device/baselines/grid.cuh", "runtime/device/worker/turn.cuh"),
            ("runtime/run.c", "runtime/program/pauses.h"),
            ("bench/plugin/hooks.c", "runtime/abi/hook_board.h"),
            ("bench/main.c", "bench/commands/list.h"),
            ("tests/runtime/test_api.c", "runtime/program.h"),
        ]:
            with self.subTest(file=file, header=header):
                self.assertEqual(faults_in({file: [header], header: []}), [])

    def test_forbidden_arrows(self) -> None:
        for file, header in [
            ("common/os/files.c", "include/swingle/swingle.h"),
            ("common/problem.c", "runtime/base/error.h"),
            ("include/swingle/swingle.h", "runtime/abi/layout.h"),
            ("include/swingle/policy.cuh", "runtime/base/error.h"),
            ("queue/ring.cuh", "schedulers/fifo.cuh"),
            ("runtime/device/core/task.cuh", "runtime/device/profile/trace.cuh"),
            ("runtime/device/worker/turn.cuh", "runtime/device/baselines/grid.cuh"),
            ("runtime/compile/unit.c", "runtime/backend/backend.h"),
            ("runtime/program/pauses.c", "runtime/program.h"),
            ("runtime/program/pauses.c", "runtime/program/program.h"),
            ("procedures/job.c", "runtime/abi/hook_board.h"),
            ("bench/plugin/hooks.c", "runtime/abi/layout.h"),
            ("bench/measure/trial.c", "bench/output/recorder.h"),
            ("bench/report/page.c", "bench/commands/list.h"),
            ("examples/service.c", "runtime/base/error.h"),
        ]:
            with self.subTest(file=file, header=header):
                self.assertEqual(faults_in({file: [header], header: []}), [f"{file}:2: may not include {header}"])

    def test_each_way_to_name_a_header(self) -> None:
        self.assertEqual(
            faults_in({"common/os/a.c": ["swingle/b.h", "../c.h"], "include/swingle/b.h": [], "common/c.h": []}),
            ["common/os/a.c:2: may not include include/swingle/b.h", "common/os/a.c:3: may not include common/c.h"],
        )

    def test_circles(self) -> None:
        through_headers = {"queue/a.cuh": ["b.cuh"], "queue/b.cuh": ["c.cuh"], "queue/c.cuh": ["a.cuh"]}
        through_bodies = {"common/d.c": ["d.h", "e.h"], "common/e.c": ["d.h"], "common/d.h": [], "common/e.h": []}
        self.assertCountEqual(
            faults_in(through_headers | through_bodies),
            [
                "a circle:",
                "queue/a.cuh:2: includes queue/b.cuh",
                "queue/b.cuh:2: includes queue/c.cuh",
                "queue/c.cuh:2: includes queue/a.cuh",
                "a circle:",
                "common/d.c:3: includes common/e.h",
                "common/e.c:2: includes common/d.h",
            ],
        )

    def test_a_file_in_no_layer(self) -> None:
        for file in ["stray.c", "tools/a.cpp", "runtime/new/a.c", "runtime/device/a.cuh", "bench/a.h"]:
            with self.subTest(file=file):
                self.assertEqual(faults_in({file: []}), [f"{file}:1: is in no layer"])

    def test_output_folders_are_skipped(self) -> None:
        self.assertEqual(faults_in({"build/a.c": [], "out/a.c": [], ".git/a.c": []}, "./out/"), [])

    def test_a_crowded_folder(self) -> None:
        self.assertEqual(faults_in({f"tests/{i}.json": [] for i in range(25)}), [])
        self.assertEqual(
            faults_in({f"tests/{i}.json": [] for i in range(26)}), ["tests/: has 26 files, over the limit of 25"]
        )


if __name__ == "__main__":
    unittest.main()
