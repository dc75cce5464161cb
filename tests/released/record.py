#!/usr/bin/env python3
"""record.py SWINGLE FOLDER: write down what a release's command takes and prints. README.md has the formats."""

import csv
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

TYPES = {dict: "object", list: "array", str: "string", int: "integer", float: "real", bool: "boolean"}
# Whether these have a value depends on the timing.
MAY_BE_NULL = {".results[].metg.seconds": "real"}
# These are recorded for each command, and the others once in a file.
OF_ONE_WORKLOAD = re.compile(r"\.results\[\]\.(params|answer)\.")
SAMPLE_VALUES = {"--measure": "rate", "--backend": "cpu"}


def run(words: list[str]) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"PMI_RANK": "0", "PMI_SIZE": "1"}  # for --shard
    return subprocess.run([swingle, *words], env=environment, capture_output=True, text=True, check=False)


def flags() -> Iterator[str]:
    listed = run(["--help"]).stdout.split("Commands:\n")[1].split("\n\n")[0]
    for command in re.findall(r"^  (\w+)", listed, re.MULTILINE):
        usage, _, rest = run([command, "--help"]).stdout.partition("\n\n")
        options = re.findall(r"^  (-.*?)  ", rest, re.MULTILINE)
        for flag in sorted({"-h", "--help", *re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join([usage, *options]))}):
            takes_value = run([command, "--help", flag]).returncode != 0
            yield f"{command} {flag} {SAMPLE_VALUES.get(flag, '1')}" if takes_value else f"{command} {flag}"


def fields(value: object, path: str) -> Iterator[str]:
    if path in MAY_BE_NULL:
        yield f"{path} {MAY_BE_NULL[path]} null"
    elif path:
        yield f"{path} {TYPES.get(type(value), 'null')}"
    if isinstance(value, dict):
        for key, member in value.items():
            yield from fields(member, f"{path}.{key}")
    elif isinstance(value, list):
        for element in value:
            yield from fields(element, f"{path}[]")


def names(value: dict[str, object], path: str) -> Iterator[str]:
    for key, member in value.items():
        for element in member if isinstance(member, list) and key != "devices" else []:
            if isinstance(element, dict):
                yield f"{path}.{key}[{element['name']}] object"
                yield from names(element, f"{path}.{key}[{element['name']}]")
            else:
                yield f"{path}.{key}[{element}] string"


def outputs(line: str, recorded: set[str]) -> Iterator[str]:
    yield line
    command, _, file = line.removeprefix("$ ").partition(" => ")
    done = run(shlex.split(command))
    if done.returncode != 0:
        sys.exit(f"{command}: {done.stderr}{done.stdout}")
    text = Path(file).read_text() if file else done.stdout
    if text.startswith("{"):
        for field in dict.fromkeys(fields(json.loads(text), "")):
            if field not in recorded or OF_ONE_WORKLOAD.match(field):
                yield field
            recorded.add(field)
        if command.startswith("list"):
            yield from dict.fromkeys(names(json.loads(text), ""))
    elif text.startswith("workload,"):
        yield ",".join(next(csv.reader(text.splitlines())))


swingle, release = (Path(argument).resolve() for argument in sys.argv[1:])
(release / "flags.txt").write_text("".join(f"{line}\n" for line in flags()))
for golden in sorted(release.glob("outputs/**/*.txt")):
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for entry in release.iterdir():
            Path(entry.name).symlink_to(entry)
        commands = [line for line in golden.read_text().splitlines() if line.startswith("$ ")]
        seen: set[str] = set()
        golden.write_text("".join(f"{line}\n" for command in commands for line in outputs(command, seen)))
