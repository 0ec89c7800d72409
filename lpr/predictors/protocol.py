"""What evaluation knows of a method, and how a plain function becomes one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from lpr.compute import Floats, Ints
from lpr.data.network import Network
from lpr.errors import InputError
from lpr.indices import Scorer
from lpr.indices.pairs import Pairs, Term


class Method(Protocol):
    """Fitting returns a scorer of pairs, and leaves the method as it was."""

    @property
    def two_hop(self) -> bool:
        """Is the score zero for every unlinked pair with no common neighbour?"""

    def fit(self, net: Network, seed: int = 0) -> Scorer: ...


def terms_of(methods: Iterable[Method]) -> list[Term]:
    """The sums that these methods say they will read, so that one pass can gather them all."""
    return [term for method in methods for term in getattr(method, "terms", ())]


@dataclass(frozen=True)
class Function:
    """A user's `f(net, u, v) -> scores`. Set `f.two_hop = True` to declare that it is local."""

    function: Callable[[Network, Ints, Ints], Any]

    @property
    def two_hop(self) -> bool:
        return getattr(self.function, "two_hop", False)

    def fit(self, net: Network, seed: int = 0) -> Scorer:
        def score(pairs: Pairs) -> Floats:
            # Copies, since the other methods go on to read the same pairs.
            scores = np.array(self.function(net, pairs.u.copy(), pairs.v.copy()), float)
            if scores.shape != (len(pairs),):
                raise InputError(
                    f"{self} must return one score per pair: "
                    f"it gave the shape {scores.shape} for {len(pairs)} pairs."
                )
            if not np.isfinite(scores).all():
                raise InputError(f"{self} returned the score {scores[~np.isfinite(scores)][0]}.")
            return scores

        return lambda pairs: score(pairs) if len(pairs) else np.empty(0)

    def __str__(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)
