"""Link prediction research: similarity indices, ensembles and leak-free evaluation."""

from lpr.data.events import Events, snapshots
from lpr.data.loading import load, load_any, load_events
from lpr.data.network import Network
from lpr.data.sampling import split
from lpr.errors import InputError
from lpr.evaluation.comparison import compare
from lpr.evaluation.forecasting import backtest, forecast
from lpr.evaluation.recommendation import recommend
from lpr.evaluation.static import evaluate, score
from lpr.evaluation.stream import evaluate_stream
from lpr.evaluation.windows import evaluate_snapshots
from lpr.indices import NINE, SEVENTEEN
from lpr.predictors.owa import OWA
from lpr.predictors.registry import methods
from lpr.predictors.stack.model import Stack
from lpr.predictors.temporal.features import snapshot_features
from lpr.predictors.temporal.learners import SnapshotLearner
from lpr.predictors.weights import owa_weights

__all__ = [
    "NINE",
    "OWA",
    "SEVENTEEN",
    "Events",
    "InputError",
    "Network",
    "SnapshotLearner",
    "Stack",
    "backtest",
    "compare",
    "evaluate",
    "evaluate_snapshots",
    "evaluate_stream",
    "forecast",
    "load",
    "load_any",
    "load_events",
    "methods",
    "owa_weights",
    "recommend",
    "score",
    "snapshot_features",
    "snapshots",
    "split",
]
