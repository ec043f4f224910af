"""`fastsearch accuracy`: the share of a policy's moves that keep the value."""

import json
from typing import Annotated

import typer

from fastsearch.core.values import Limits

from .. import options
from ..display.progress import progress_bar
from ..searching import NodeLimitOption


def accuracy(
    policy: Annotated[
        str,
        typer.Argument(metavar="POLICY", help="A player as for match, or a .npy of predictions."),
    ],
    file: Annotated[str, typer.Argument(metavar="DATASET", help="A file of fastsearch dataset.")],
    time: options.OptionalTimeOption = None,
    nodes: NodeLimitOption = None,
    seed: options.SeedOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Measure how many of a policy's moves keep the value, on the positions of a dataset.

    Without --time or --nodes, a player has 0.1 seconds a move.

    \b
    Examples:
      fastsearch accuracy mybot.py:MyBot test.npz
      fastsearch accuracy predictions.npy test.npz --json
    """
    from fastsearch.research.accuracy import MOVE_LIMITS, policy_accuracy
    from fastsearch.research.dataset import load_dataset

    data = load_dataset(file)
    limits = Limits(time=time, nodes=nodes) if time or nodes else MOVE_LIMITS
    with progress_bar("Asking", "positions", len(data)) as advance:
        result = policy_accuracy(policy, data, limits, seed=seed, progress=advance)
    shares = {"share": result.share, "critical_share": result.critical_share}
    print(json.dumps(shares | vars(result)) if as_json else result)
