"""What every step has in common."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence

from qa_ray.backends.models import Models
from qa_ray.records import Digest

_log = logging.getLogger(__name__)


class Step(ABC):
    """Digests in, digests out, in order. A fault in one article fails that article alone."""

    @abstractmethod
    def __init__(self, models: Models) -> None: ...

    @abstractmethod
    def run(self, digests: list[Digest]) -> list[Digest]:
        """The step's work, on digests that want it."""

    def __call__(self, digests: Sequence[Digest]) -> list[Digest]:
        done = iter(self._run_apart([digest for digest in digests if digest.pairs_wanted]))
        return [next(done) if digest.pairs_wanted else digest for digest in digests]

    def _run_apart(self, digests: list[Digest]) -> list[Digest]:
        try:
            return self.run(digests)
        except Exception as error:
            if len(digests) != 1:
                return [done for digest in digests for done in self._run_apart([digest])]
            _log.debug("%s failed", type(self).__name__, exc_info=True)
            return [Digest(id=digests[0].id, error=f"{type(self).__name__} failed: {error!r}")]
