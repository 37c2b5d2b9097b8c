"""Run a notebook whose outputs were lost. This is the one place that runs a student's code."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from jupyter_client import BlockingKernelClient, KernelManager
from jupyter_client.kernelspec import KernelSpecManager

from byhand.errors import ByhandError
from byhand.homework.grade.submission import code_of
from byhand.homework.grade.uploads import LARGEST_FILE

START_SECONDS = 60
CELL_SECONDS = 30
NOTEBOOK_SECONDS = 120


def rerun(content: bytes) -> bytes:
    """The notebook with fresh outputs. A cell that fails or overruns loses only its own."""
    cells = json.loads(content)["cells"]
    ran = [cell for cell in cells if isinstance(cell, dict) and cell.get("cell_type") == "code"]
    with _kernel() as (manager, client):
        end, room = time.monotonic() + NOTEBOOK_SECONDS, LARGEST_FILE
        for cell, source in zip(ran, code_of(content), strict=True):
            if time.monotonic() > end or not manager.is_alive():
                break
            deadline = min(end, time.monotonic() + CELL_SECONDS)
            cell["outputs"], room = _run(manager, client, source, deadline, room)
    return json.dumps({"cells": cells}).encode()


@contextmanager
def _kernel() -> Iterator[tuple[KernelManager, BlockingKernelClient]]:
    """Start a kernel in an empty folder, and clear both away afterwards."""
    # With no folders to search, the kernel is this Python, whatever the notebook asks for.
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    with ExitStack() as stack:
        try:
            manager.start_kernel(
                cwd=stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)),
                extra_arguments=["--HistoryManager.hist_file=:memory:", "--matplotlib=inline"],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            stack.callback(manager.shutdown_kernel, now=True)
            client = manager.blocking_client()
            stack.callback(client.stop_channels)
            client.start_channels()
            client.wait_for_ready(timeout=START_SECONDS)
        except Exception as error:
            raise ByhandError(
                f"--rerun could not start Python on this computer ({error}). No file was added. "
                "Try again, or grade without --rerun."
            ) from None
        yield manager, client


def _run(
    manager: KernelManager, client: BlockingKernelClient, source: str, deadline: float, room: int
) -> tuple[list[dict], int]:
    outputs = []

    def keep(message: dict[str, Any]) -> None:
        nonlocal room
        if message["msg_type"] == "display_data" and room > 0:
            outputs.append({"data": message["content"]["data"]})
            room -= len(str(outputs[-1]))
        if time.monotonic() > deadline:  # a loop that prints never lets the wait below time out
            raise TimeoutError

    try:
        client.execute_interactive(
            source,
            timeout=deadline - time.monotonic(),
            output_hook=keep,
            allow_stdin=False,
            stop_on_error=False,
        )
    except TimeoutError:
        manager.interrupt_kernel()
    return outputs, room
