"""Link prediction research: similarity indices, ensembles and leak-free evaluation."""

from lpr.data.loading import load
from lpr.data.network import Network
from lpr.data.sampling import split
from lpr.errors import InputError
from lpr.evaluation.comparison import compare
from lpr.evaluation.recommendation import recommend
from lpr.evaluation.static import evaluate, score
from lpr.indices import NINE
from lpr.predictors.owa import OWA
from lpr.predictors.registry import methods
from lpr.predictors.weights import owa_weights

__all__ = [
    "NINE",
    "OWA",
    "InputError",
    "Network",
    "compare",
    "evaluate",
    "load",
    "methods",
    "owa_weights",
    "recommend",
    "score",
    "split",
]
