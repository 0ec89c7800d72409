"""Link prediction research: similarity indices, ensembles and leak-free evaluation."""

from lpr.data.collection import domains, load_collection
from lpr.data.events import Events, snapshots
from lpr.data.loading import load, load_any, load_events
from lpr.data.network import Network
from lpr.data.sampling import sample_non_links
from lpr.errors import InputError
from lpr.evaluation.comparison import compare
from lpr.evaluation.explanation import explain
from lpr.evaluation.fitting import fit
from lpr.evaluation.forecasting import backtest, forecast
from lpr.evaluation.metrics import rank_metrics
from lpr.evaluation.prediction import recommend, score, top_links
from lpr.evaluation.ranks import rank_methods
from lpr.evaluation.static import evaluate, split
from lpr.evaluation.stream import evaluate_stream
from lpr.evaluation.trial import evaluate_lists
from lpr.evaluation.windows import evaluate_snapshots
from lpr.indices import NINE, SEVENTEEN
from lpr.indices.distance import components
from lpr.indices.neighbourhood import clustering
from lpr.predictors.owa import OWA, upper_bound
from lpr.predictors.protocol import Model
from lpr.predictors.questions import Rule
from lpr.predictors.registry import methods
from lpr.predictors.stack.model import Stack
from lpr.predictors.temporal.features import snapshot_features
from lpr.predictors.temporal.learners import SnapshotLearner
from lpr.predictors.weights import ipopt_path, owa_weights

__all__ = [
    "NINE",
    "OWA",
    "SEVENTEEN",
    "Events",
    "InputError",
    "Model",
    "Network",
    "Rule",
    "SnapshotLearner",
    "Stack",
    "backtest",
    "clustering",
    "compare",
    "components",
    "domains",
    "evaluate",
    "evaluate_lists",
    "evaluate_snapshots",
    "evaluate_stream",
    "explain",
    "fit",
    "forecast",
    "ipopt_path",
    "load",
    "load_any",
    "load_collection",
    "load_events",
    "methods",
    "owa_weights",
    "rank_methods",
    "rank_metrics",
    "recommend",
    "sample_non_links",
    "score",
    "snapshot_features",
    "snapshots",
    "split",
    "top_links",
    "upper_bound",
]
