"""The game as a PettingZoo environment, for two learners or for one against a built-in player."""

from typing import Any, ClassVar

import numpy as np

from ..core.errors import FastsearchError, quoted
from ..core.move import Move
from ..core.player import Player
from ..core.position import Position, Side, as_position
from ..core.rules import FOUR, Rules, as_rules
from ..core.values import Limits
from ..engine.settings import EngineSettings
from ..game.state import GameInProgress
from ..players.names import PlayerName
from ..players.registry import make_player
from ..records.record import Record
from .planes import Array, unpack_boards

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
    from pettingzoo.utils import OrderEnforcingWrapper  # type: ignore[import-untyped]
except ImportError as error:
    raise ImportError("the environment needs: pip install 'fastsearch-inarow[rl]'") from error

AGENTS = {Side.FIRST: "player_0", Side.SECOND: "player_1"}
_OPPONENT_LIMITS = Limits(nodes=1_000_000)  # nodes repeat from a seed, and time would not


def env(
    rules: Rules | str = FOUR,
    *,
    opponent: Player | str | None = None,
    first: bool = True,
    limits: Limits = _OPPONENT_LIMITS,
    render_mode: str | None = None,
) -> AECEnv:
    """With an `opponent`, the only agent moves `first` or second, and each step holds the reply.

    An action is `row * columns + column`. An observation holds the agent's planes, as a dataset
    does, and an `action_mask`. A win earns 1 and a loss -1. Playing on a stone loses.
    """
    return OrderEnforcingWrapper(InARowEnv(as_rules(rules), opponent, first, limits, render_mode))


class InARowEnv(AECEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {
        "name": "fastsearch_v0",
        "render_modes": ["human", "ansi"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rules: Rules,
        opponent: Player | str | None,
        first: bool,
        limits: Limits,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise FastsearchError(
                f"the render mode is human or ansi, not {quoted(str(render_mode))}"
            )
        self.render_mode, self._start, self._limits = render_mode, as_position("-", rules), limits
        self._name = PlayerName.parse(opponent) if isinstance(opponent, str) else None
        self._opponent = None if isinstance(opponent, str) else opponent
        sides = list(Side) if opponent is None else [Side.FIRST if first else Side.SECOND]
        self._sides = {AGENTS[side]: side for side in sides}
        self.possible_agents = list(self._sides)
        cells = rules.rows * rules.columns
        self.action_spaces = {agent: spaces.Discrete(cells) for agent in self._sides}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (2, rules.rows, rules.columns), np.int8),
                action_mask=spaces.Box(0, 1, (cells,), np.int8),
            )
            for agent in self._sides
        }

    @property
    def position(self) -> Position:
        return self._game.position

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if self._name and (seed is not None or self._opponent is None):
            seed = None if seed is None else int(seed)
            self._opponent = make_player(
                self._name, self._start.rules, EngineSettings(hash_mb=32), seed=seed
            )
        self._game = GameInProgress(Record(self._start))
        self.agents = self.possible_agents[:]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._pass_the_turn()

    def observe(self, agent: str) -> dict[str, Array]:
        position, side = self.position, self._sides[agent]
        boards = (position.x, position.o) if side is Side.FIRST else (position.o, position.x)
        [planes] = unpack_boards(boards, position.rules)
        is_due = position.turn is side and not self._game.is_over
        mask = (planes.sum(axis=0) == 0) & is_due
        return {"observation": planes, "action_mask": mask.ravel().astype(np.int8)}

    def step(self, action: Any) -> None:
        agent, position = self.agent_selection, self.position
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if not (space := self.action_spaces[agent]).contains(action):
            raise FastsearchError(f"actions run from 0 to {space.n - 1}, unlike {action!r:.40}")
        move = Move.at(*divmod(int(action), position.rules.columns))
        if position.stone_at(move):
            self._game.concede(position.turn, f"{move} was already taken")
        else:
            self._game.play(move)
        self._cumulative_rewards[agent] = 0
        self._pass_the_turn()
        self._accumulate_rewards()

    def _pass_the_turn(self) -> None:
        game = self._game
        if self._opponent and not game.is_over and AGENTS[game.position.turn] not in self._sides:
            game.play(self._opponent.choose(game.position, self._limits))
        self.agent_selection = self.agents[game.position.stones % len(self.agents)]
        self.terminations = dict.fromkeys(self.agents, game.is_over)
        self.rewards = {
            agent: (game.winner is side) - (game.winner is side.other)
            for agent, side in self._sides.items()
        }
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The mode `ansi` returns the board, and `human` prints it."""
        if self.render_mode == "human":
            print(self._board(), end="\n\n")
        return self._board() if self.render_mode == "ansi" else None

    def _board(self) -> str:
        rules, stone_at = self.position.rules, self.position.stone_at
        rows = (
            " ".join(stone_at(Move.at(row, column)) or "-" for column in range(rules.columns))
            for row in range(rules.rows)
        )
        return "\n".join(rows).upper()

    def close(self) -> None:
        pass
