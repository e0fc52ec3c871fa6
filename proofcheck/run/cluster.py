"""Sending claims to a Dask cluster, and taking in the answers."""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from uuid import uuid4

from proofcheck.cache.release import code_digest, versions
from proofcheck.errors import WrongCall
from proofcheck.run import cluster_worker
from proofcheck.run.messages import Checked, Job, Limits
from proofcheck.run.worker import undecided

_CONNECTING_SECONDS = 3
_CLOSING_SECONDS = 0.3
"""Short, since Ctrl-C waits for it."""
_POLL_SECONDS = 0.02


class ClusterLost(Exception):
    """The cluster cannot finish the run. The message says why."""


class Cluster:
    def __init__(self, address: str, limits: Limits) -> None:
        if find_spec("distributed") is None:
            raise WrongCall('--scheduler needs Dask; install proofcheck with its extra, as in pip install ".[dask]"')
        from distributed import Client, Security
        from distributed.comm import get_address_host_port

        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._address, self._limits = address, limits
        try:
            get_address_host_port(address)
        except (ValueError, NotImplementedError):
            raise WrongCall(f"--scheduler takes an address such as tcp://HOST:8786, not {address!r}") from None
        if address.startswith(("tls:", "wss:")) and Security().get_connection_args("client")["ssl_context"] is None:
            raise WrongCall(f"{address} needs TLS certificates; name them in Dask's configuration")
        try:
            self._client = Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)
        except OSError:
            raise WrongCall(f"no Dask scheduler answers at {address}; start one with `dask scheduler`") from None
        except RuntimeError as error:
            raise WrongCall(f"the Dask scheduler at {address} cannot be used: {error}") from None

    def has_workers(self) -> bool:
        return bool(self._client.nthreads())

    def checks(
        self, jobs: Sequence[Job], sources: Collection[Path], stop: threading.Event
    ) -> Iterator[tuple[Job, Checked]]:
        """Each job with its answer, as they finish. It ends early when the run is stopped."""
        from distributed import as_completed

        if not jobs:
            return
        # From above the root, since a file may import its neighbours by the name of their folder.
        top = Path(os.path.commonpath([jobs[0].root.parent, *sources]))
        files = {path.relative_to(top).as_posix(): path.read_bytes() for path in sorted(sources) if path.is_file()}
        roots = [job.root.relative_to(top).as_posix() for job in jobs]
        paths = [job.entry.path.relative_to(top).as_posix() for job in jobs]
        run_input = cluster_worker.RunInput(uuid4().hex, code_digest(), versions(), self._limits, files)
        held = self._client.submit(cluster_worker.hold, run_input, pure=False)
        futures = self._client.map(cluster_worker.check, jobs, roots, paths, given=held, pure=False)
        job_of = {future.key: job for future, job in zip(futures, jobs, strict=True)}
        finished = as_completed(futures, loop=self._client.loop, with_results=True, raise_errors=False)
        try:
            while job_of and not stop.is_set():
                batch = finished.next_batch(block=False)
                for future, answer in batch:
                    job = job_of.pop(future.key)
                    yield job, self._outcome(job, answer)
                if not batch:
                    if self._client.status != "running":
                        raise ClusterLost(f"the scheduler at {self._address} was lost")
                    time.sleep(_POLL_SECONDS)
        finally:
            with suppress(Exception):  # A cluster that is lost cannot be told, and the report is still wanted.
                self._client.run(
                    cluster_worker.end, run_input.run_id, on_error="ignore", callback_timeout=_CLOSING_SECONDS
                )

    def close(self) -> None:
        with suppress(Exception):  # As in `checks`.
            self._client.close(timeout=_CLOSING_SECONDS)

    def _outcome(self, job: Job, answer: Any) -> Checked:
        from distributed import KilledWorker

        if isinstance(answer, Checked):
            return answer
        error = answer[1] if isinstance(answer, tuple) else answer
        if isinstance(error, KilledWorker):
            return undecided(job.entry, "each Dask worker that took it was lost")
        if isinstance(error, CancelledError):
            raise ClusterLost(f"the scheduler at {self._address} was lost")
        raise ClusterLost(
            f"the cluster cannot check claims ({error}); "
            "every machine needs this release of proofcheck, and the same versions of its libraries"
        )
