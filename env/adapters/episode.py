"""One copy of an outside game, whose agents come and go, as a fixed number of seats."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from lio.env.adapters.checks import numbers, reward_amount
from lio.env.adapters.layout import Layout
from lio.env.adapters.protocols import Event, part_of, protocol_of
from lio.env.adapters.spaces import MASK
from lio.errors import GameError, InputError, described

OVERRIDE = "action_taken"


class Frames(NamedTuple):
    """The copies after a step: `[copy, seat, ...]`, and the last two `[copy]`."""

    observation: np.ndarray  # the latest
    legal: np.ndarray
    present: np.ndarray
    acts: np.ndarray
    action: np.ndarray  # as really taken
    reward: np.ndarray
    finished: np.ndarray
    logged: np.ndarray  # [copy, seat, key]: `env.log_infos`, and NaN where an info lacks the key
    over: np.ndarray
    cut: np.ndarray  # by env.max_steps

    @classmethod
    def blank(cls, layout: Layout, copies: int) -> "Frames":
        def zeros(dtype: Any, *shape: int) -> np.ndarray:
            return np.zeros((copies, len(layout.names), *shape), dtype)

        return cls(
            observation=zeros(np.float32, *layout.observation_shape),
            legal=~zeros(bool, layout.n_actions),
            present=zeros(bool),
            acts=zeros(bool),
            action=zeros(np.float32, layout.n_actions) if layout.continuous else zeros(np.int32),
            reward=zeros(np.float32),
            finished=zeros(bool),
            logged=zeros(np.float32, len(layout.log_infos)),
            over=np.zeros(copies, bool),
            cut=np.zeros(copies, bool),
        )

    def begin_episode(self) -> None:
        for array in self:
            array.fill(0)
        self.legal.fill(True)

    def begin_step(self, action: np.ndarray) -> None:
        """Enter the actions of every copy, and clear what their last step brought."""
        self.action[:], self.reward[:], self.finished[:], self.logged[:] = action, 0, False, np.nan


class Episode:
    """A copy's current episode. It writes each step into its own row of some `Frames`."""

    def __init__(self, env: Any, layout: Layout, frames: Frames, row: int) -> None:
        self.env, self.protocol, self.layout = env, protocol_of(env), layout
        self.frame = Frames(*(x[row, ...] for x in frames))
        # Each seat's own part of its padded observation.
        self.features = [
            padded[tuple(map(slice, own.shape))]
            for padded, own in zip(self.frame.observation, layout.observations, strict=True)
        ]

    def reset(self, seed: int) -> None:
        """`Frames.begin_episode` must have been called."""
        self.seed, self.steps = seed, 0
        self.masked: set[int] = set()  # the seats that have been shown a mask
        self.seats: dict[Hashable, int] = {}  # an agent keeps its seat until another takes it
        self.acting: list[Hashable] = []
        self.owed: dict[Hashable, float] = defaultdict(float)  # to agents without a seat
        self.held: Event | None = None
        self.has_acted: set[Hashable] = set()
        self._guarded(lambda: self._absorb(self.protocol.reset(seed)))

    def step(self, action: Any, incentives: np.ndarray) -> None:
        """`action` has an entry for each seat, and `incentives` is `[giver, recipient]`.

        `Frames.begin_step` must have been called.
        """
        if self.held is not None:
            event, self.held = self.held, None
            self._guarded(self._show, event)
        elif not self.frame.over:
            self.steps += 1
            self._guarded(self._play, action, incentives)

    def refuse_non_finite(self) -> None:
        """Raise the error for an observation that is not finite. `Copies` checks all at once."""
        for agent, seat in self.seats.items():
            features, name = self.features[seat], f"for {agent!r}, its observation"
            self._guarded(numbers, features, name, features.shape)

    def abandon(self) -> None:
        """End an episode whose agents have gone non-finite. Its rewards of NaN mark their seed."""
        frame, self.held, self.acting = self.frame, None, []
        frame.reward[:], frame.over[...], frame.logged[:] = np.nan, True, np.nan
        frame.present[:] = frame.acts[:] = False

    def whole_state(self) -> np.ndarray:
        assert self.layout.whole is not None
        whole, state = self.layout.whole, part_of(self.env, "state")
        features: np.ndarray = self._guarded(lambda: whole.encode(state(), "its state()")[0])
        return features

    @property
    def upcoming(self) -> str:
        return self._place(self.steps + 1, self.acting)

    def _place(self, step: int, acting: list[Hashable]) -> str:
        who = ", ".join(map(repr, acting)) or "nobody"
        when = f"step {step}, with {who} acting" if step else "reset"
        return f"{when} (episode seed {self.seed})"

    def _guarded(self, function: Callable[..., Any], *arguments: Any) -> Any:
        acting = self.acting
        try:
            return function(*arguments)
        except Exception as error:
            place = self._place(self.steps, acting)
            raise GameError(f"the game failed at {place}: {described(error)}") from error

    def _play(self, action: Any, incentives: np.ndarray) -> None:
        frame, seats, spaces = self.frame, self.seats, self.layout.actions
        if self.layout.observes_incentives:
            here = [(agent, seat) for agent, seat in seats.items() if frame.present[seat]]
            paid = {a: {b: float(incentives[i, j]) for b, j in here if j != i} for a, i in here}
            part_of(self.env, "set_incentives")(paid)
        event = self.protocol.step(
            {agent: spaces[seats[agent]].decode(action[seats[agent]]) for agent in self.acting}
        )
        for agent in self.acting:
            if (taken := event.info(agent, OVERRIDE)) is not None:
                seat, name = seats[agent], f"the {OVERRIDE} of {agent!r}"
                frame.action[seat] = spaces[seat].encode(taken, name, frame.action[seat])
        for agent in [agent for agent in self.owed if agent in seats] if self.owed else ():
            frame.reward[seats[agent]] += self.owed.pop(agent)
        self.has_acted.update(self.acting)
        self._absorb(event)

    def _log_infos(self, event: Event) -> None:
        """An info counts when its agent would read it: at its next turn, or as it leaves."""
        for agent in self.has_acted & {*event.acting, *event.left} & self.seats.keys():
            seat = self.seats[agent]
            for index, key in enumerate(self.layout.log_infos if self.frame.present[seat] else ()):
                value = event.info(agent, key)
                if (value := event.infos.get(key) if value is None else value) is not None:
                    name = f"env.log_infos: the {key!r} of {agent!r}"
                    self.frame.logged[seat, index] = numbers(np.squeeze(value), name, ())

    def _absorb(self, event: Event) -> None:
        """Take in the rewards and the departures."""
        frame = self.frame
        if self.steps == self.layout.max_steps and not event.over:
            frame.cut[...] = True
            looks = {**event.observations, **self.protocol.last_looks()}
            event = event._replace(observations=looks, over=True, steady=False)
        if event.over:
            event = event._replace(left=dict.fromkeys(self.seats, False) | dict(event.left))

        if self.layout.log_infos:
            self._log_infos(event)
        for agent, reward in event.rewards.items():
            amount = reward_amount(reward, agent)
            if agent in self.seats:
                if amount:
                    frame.reward[self.seats[agent]] += amount
            elif not self.layout.reuses_seats:
                frame.reward[self.layout.fitting(self.env, agent)[0]] += amount
            elif amount:
                self.owed[agent] += amount

        if event.steady:
            for agent in self.acting:
                self._observe(agent, event)
            return
        occupied = frame.present.tolist()
        for agent, true_end in event.left.items():
            if agent in self.seats and frame.present[seat := self.seats[agent]]:
                frame.present[seat], frame.finished[seat] = False, true_end
                if agent in event.observations:
                    self._observe(agent, event)

        frame.acts[:], frame.over[...], self.acting = False, event.over, []
        if event.over:
            if self.owed:
                warnings.warn(
                    "the game rewarded an agent that had no seat; raise env.max_agents",
                    stacklevel=1,
                )
        elif self._seat_newcomers(event, occupied):
            self.held = event  # the leaver's last observation needs a step of its own
        else:
            self._show(event)

    def _seat_newcomers(self, event: Event, occupied: list[bool]) -> bool:
        """Returns whether one takes a seat that was `occupied` until now."""
        taken, follows = self.frame.present.tolist(), False
        for agent in event.observations:
            if agent in event.left or (agent in self.seats and taken[self.seats[agent]]):
                continue
            free = [seat for seat in self.layout.fitting(self.env, agent) if not taken[seat]]
            if not free:
                raise InputError(
                    f"{agent!r} joined, and all the seats with its spaces are taken; "
                    f"raise env.max_agents from {len(taken)}"
                )
            seat = min(free, key=lambda seat: (occupied[seat], seat in self.seats.values()))
            self.seats = {a: s for a, s in self.seats.items() if s != seat} | {agent: seat}
            taken[seat], follows = True, follows or occupied[seat]
        return follows

    def _show(self, event: Event) -> None:
        """Show those who stay their observations, and say who acts."""
        self.acting = list(event.acting)
        for agent in event.observations:
            if agent not in event.left:
                self.frame.present[self.seats[agent]] = True
                self.frame.acts[self.seats[agent]] = agent in event.acting
                self._observe(agent, event)

    def _observe(self, agent: Hashable, event: Event) -> None:
        seat, seen = self.seats[agent], event.observations[agent]
        try:
            mask = self.layout.observations[seat].write(seen, self.features[seat])
            # A last observation's mask counts too: Q-learning bootstraps from its best action.
            mask = event.info(agent, MASK) if mask is None else mask
            if mask is not None or seat in self.masked:
                actions, acts = self.layout.actions[seat], agent in event.acting
                acts = acts and agent not in event.left
                self.frame.legal[seat, : actions.size] = actions.legal(mask, acts)
                self.masked.add(seat)
        except InputError as error:
            raise InputError(f"for {agent!r}, {error}") from None
