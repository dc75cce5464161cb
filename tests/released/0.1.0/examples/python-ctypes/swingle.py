"""As much of <swingle/swingle.h> as one procedure and one run need."""

import ctypes
from ctypes import (
    POINTER,
    Structure,
    byref,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_void_p,
    pointer,
    sizeof,
)
from pathlib import Path

BACKEND_CUDA, BACKEND_CPU = 1, 2
WAIT_FOREVER = c_double(-1)

library = ctypes.CDLL("libswingle.so.0")
library.swg_last_error.restype = c_char_p


# A struct that begins with its size may stop after the last field in use.
class RuntimeConfig(Structure):
    _fields_ = (("size", c_size_t), ("backend", c_int), ("device", c_int))


class Source(Structure):
    _fields_ = (("name", c_char_p), ("text", c_char_p))


class ProgramConfig(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("sources", POINTER(Source)),
        ("source_count", c_size_t),
        ("procedures", POINTER(c_char_p)),
        ("procedure_count", c_size_t),
        ("defines", POINTER(c_char_p)),
        ("define_count", c_size_t),
        ("policy", c_char_p),
    )


class RunConfig(Structure):
    _fields_ = (("size", c_size_t), ("stream", c_void_p))


def must(status: int) -> None:
    if status != 0:
        raise RuntimeError(library.swg_last_error().decode(errors="replace"))


class Program:
    """One procedure from a file, on a runtime of its own. Use it with contextlib.closing."""

    def __init__(self, file: Path, procedure: str, policy: str, backend: int, device: int = 0) -> None:
        self.runtime, self.program = c_void_p(), c_void_p()
        config = ProgramConfig(sizeof(ProgramConfig), policy=policy.encode(), source_count=1, procedure_count=1)
        config.sources = pointer(Source(bytes(file), None))
        config.procedures = pointer(c_char_p(procedure.encode()))
        where = RuntimeConfig(sizeof(RuntimeConfig), backend, device)
        try:
            must(library.swg_runtime_create(byref(where), byref(self.runtime)))
            must(library.swg_program_create(self.runtime, byref(config), byref(self.program)))
        except RuntimeError:
            self.close()
            raise

    def start(self, args: Structure, first_task: Structure, stream: int = 0) -> None:
        """Puts a run on the stream. Keep the memory that `args` points to alive until `wait` has returned."""
        procedure, one = c_size_t(0), c_size_t(1)
        must(library.swg_program_set_args(self.program, procedure, byref(args), c_size_t(sizeof(args))))
        must(library.swg_program_clear(self.program))
        must(library.swg_program_push(self.program, procedure, byref(first_task), c_size_t(sizeof(first_task)), one))
        must(library.swg_program_start(self.program, byref(RunConfig(sizeof(RunConfig), stream))))

    def wait(self) -> None:
        must(library.swg_program_wait(self.program, WAIT_FOREVER))

    def close(self) -> None:
        library.swg_program_destroy(self.program)
        library.swg_runtime_destroy(self.runtime)
        self.runtime, self.program = c_void_p(), c_void_p()
