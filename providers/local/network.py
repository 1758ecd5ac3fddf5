"""Runs the converted graph on ONNX Runtime."""

import math
import mmap
import os
from collections.abc import Sequence
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # on by default, and read when the library loads

import numpy as np
import onnxruntime

from providers.local.checkpoint import Architecture, Floats

MAX_THREADS = 4


def thread_count() -> int:
    """Leaves one core to the server."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores - 1, MAX_THREADS))


class Network:
    def __init__(self, architecture: Architecture, graph: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = thread_count()
        options.log_severity_level = 4  # failures are raised, and an interrupted run is no failure
        options.enable_mem_pattern = False  # it would keep a plan for every shape of input
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self.architecture = architecture
        self.session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def cache_shape(self, capacity: int) -> tuple[int, ...]:
        shape = self.architecture
        return (2 * shape.layers, 1, shape.kv_heads, capacity, shape.head_size)

    def cache_bytes(self, capacity: int) -> int:
        return math.prod(self.cache_shape(capacity)) * np.dtype(np.float32).itemsize


class Context:
    """The tokens that one reply has read, as a KV cache that is updated in place."""

    def __init__(self, network: Network, capacity: int) -> None:
        self._session = network.session
        self._capacity = capacity
        self._length = 0
        self._options = onnxruntime.RunOptions()
        self._options.log_severity_level = 4
        self._binding = self._session.io_binding()
        self._binding.bind_output("logits")
        # An anonymous map takes memory only as it fills, and gives all of it back when it is dropped.
        memory = mmap.mmap(-1, network.cache_bytes(capacity))
        self._cache = np.frombuffer(memory, np.float32).reshape(network.cache_shape(capacity))
        for index, array in enumerate(self._cache):
            value = onnxruntime.OrtValue.ortvalue_from_numpy(array)
            self._binding.bind_ortvalue_input(f"past.{index}", value)
            self._binding.bind_ortvalue_output(f"present.{index}", value)

    def read(self, tokens: Sequence[int]) -> Floats:
        """Appends the tokens and returns the logits of the next one."""
        self._length += len(tokens)
        if self._length > self._capacity:
            raise OverflowError("The KV cache is full")
        inputs = {
            "tokens": np.array([tokens], np.int64),
            "last_position": np.array([self._length - 1], np.int32),
            "length": np.array(self._length, np.int32),
        }
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        self._session.run_with_iobinding(self._binding, self._options)
        logits: Floats = self._binding.get_outputs()[0].numpy().flatten()
        return logits

    def interrupt(self) -> None:
        """Makes a running `read` raise at its next operator. Safe from any thread."""
        self._options.terminate = True
