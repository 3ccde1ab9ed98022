"""The engines that the operator has set up. They are kept in the database, so that every host has the same."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING

import sqlalchemy as sa

from clir.engines import kinds
from clir.engines.base import GLOSS, Config, Engine
from clir.errors import ClirError, NotFoundError
from clir.store import state
from clir.store.database import upsert
from clir.store.tables.translations import engine_usage, engines
from clir.store.turns import take_turn
from clir.text.languages import Pair
from clir.translation import usage
from clir.translation.model import PROCESSED
from clir.translation.routes import PIVOT, Leg, Route, through_english

if TYPE_CHECKING:
    from clir.app import Clir

log = logging.getLogger(__name__)

REVISION = "engines"


@dataclass(frozen=True, slots=True)
class Status:
    """An engine, and its counts for this month."""

    config: Config
    web: bool
    characters: int
    calls: int
    failures: int
    seconds: float
    problem: str
    """Empty if there is none."""

    @property
    def cost(self) -> float:
        return self.characters * self.config.price / 1e6


@dataclass
class _Lineup:
    """What holds until some process changes the shared state: an engine added, or a model trained."""

    state: Mapping[str, str]
    configs: dict[str, Config]
    routes: dict[Pair, list[Route]] = field(default_factory=dict)


def _configs(connection: sa.Connection) -> dict[str, Config]:
    found = {name: Config(name, name, position=100 + n) for n, name in enumerate(kinds.BUILT_IN)}
    found |= {row.name: Config(**row._mapping) for row in connection.execute(engines.select())}
    return dict(sorted(found.items(), key=lambda item: (item[1].position, item[0])))


def _hindrance(config: Config) -> str:
    if not config.enabled:
        return f"it is turned off; run: clir engines add {config.name}"
    if config.price and config.budget is None:
        return f"it is paid and has no budget; run: clir engines add {config.name} --budget CHARACTERS"
    return ""


class Roster:
    def __init__(self, app: Clir) -> None:
        self._app = app
        self._lineup: _Lineup | None = None
        self._engines: dict[str, tuple[Config, Engine | None]] = {}
        self._legs: dict[tuple[Engine, Pair], Leg] = {}
        self._lock = threading.RLock()

    def _current(self) -> _Lineup:
        shared = state.current(self._app.db)
        if (lineup := self._lineup) is None or lineup.state != shared:
            with self._app.db.read() as connection:
                lineup = self._lineup = _Lineup(shared, _configs(connection))
        return lineup

    def configs(self) -> dict[str, Config]:
        """By name, in the operator's order, those that are turned off included."""
        return self._current().configs

    def routes(self, pair: Pair) -> Sequence[Route]:
        """The ways to a real translation: neither the gloss nor index terms."""
        lineup = self._current()
        if pair not in lineup.routes:
            configs = [config for name, config in lineup.configs.items() if name not in (GLOSS, PROCESSED)]
            routes = [Route((leg,)) for leg in self._legs_for(configs, pair)]
            # A direct engine that some texts may not use must not take away the way that all may.
            if PIVOT not in pair and all(route.web or not route.serves("query") for route in routes):
                usable = [config for config in configs if not (routes and kinds.is_web(config.kind))]
                usable = [config for config in usable if all(config.name != route.name for route in routes)]
                legs = (self._legs_for(usable, leg) for leg in (Pair(pair.source, PIVOT), Pair(PIVOT, pair.target)))
                routes += through_english(*legs)
            lineup.routes[pair] = routes
        return lineup.routes[pair]

    def ready(self, name: str, pair: Pair) -> Engine | None:
        config = self.configs().get(name)
        return next((leg.engine for leg in self._legs_for([config] if config else [], pair)), None)

    def route_named(self, name: str, pair: Pair) -> Route:
        if found := next((route for route in self.routes(pair) if route.name == name), None):
            return found
        config = self.named(name)
        if legs := self._legs_for([config], pair):
            return Route((legs[0],))
        cause = _hindrance(config) or ("it has no model for them" if config.kind in kinds.BUILT_IN else "not its pair")
        raise ClirError(f"engine {name} cannot translate {pair}: {cause}")

    def named(self, name: str) -> Config:
        configs = self.configs()
        if name not in configs:
            raise NotFoundError(f"there is no engine {name!r}: choose from {', '.join(configs)}")
        return configs[name]

    def _legs_for(self, configs: Sequence[Config], pair: Pair) -> list[Leg]:
        with self._lock:
            return [
                self._legs.setdefault(
                    (engine, pair), Leg(self._app.db, config, engine, kinds.is_web(config.kind), pair)
                )
                for config in configs
                if not _hindrance(config) and (engine := self._engine(config)) and engine.version(pair) is not None
            ]

    def _engine(self, config: Config) -> Engine | None:
        if config.name not in self._engines or self._engines[config.name][0] != config:
            try:
                self._engines[config.name] = config, kinds.make(self._app, config)
            except (ClirError, ImportError) as error:  # a plug-in that this host lacks
                log.warning("Engine %s is left out: %s", config.name, error)
                self._engines[config.name] = config, None
        return self._engines[config.name][1]

    def change(self, name: str, edit: Callable[[Config | None], Config | None]) -> None:
        """Replace an engine's settings by a function of what they are now. None stands for no such engine."""
        with self._app.db.write() as connection:
            take_turn(connection, REVISION)
            configs = _configs(connection)
            config = edit(configs.get(name))
            if config == configs.get(name):
                return
            if config is None:
                connection.execute(engines.delete().where(engines.c.name == name))
            else:
                if name not in configs:  # after those added before it, and ahead of the built-in ones
                    last = max((each.position for each in configs.values() if each.position < 100), default=0)
                    config = replace(config, position=last + 1)
                _save(connection, config)
            state.revise(connection, REVISION)

    def put_first(self, names: Sequence[str]) -> None:
        first = [self.named(name).name for name in names]
        with self._app.db.write() as connection:
            take_turn(connection, REVISION)
            configs = _configs(connection)
            for position, name in enumerate(dict.fromkeys([*first, *configs]), 1):
                _save(connection, replace(configs[name], position=position))
            state.revise(connection, REVISION)

    def statuses(self) -> list[Status]:
        with self._app.db.read() as connection:
            days = connection.execute(engine_usage.select().where(usage.this_month()).order_by("day")).all()
        found = []
        for config in self.configs().values():
            own = [day for day in days if day.engine == config.name]
            counts = [sum(day._mapping[name] for day in own) for name in ("characters", "calls", "failures", "seconds")]
            characters, calls, failures, seconds = counts
            problem = _hindrance(config) or (own[-1].error if own else "")
            if not problem and config.budget is not None and characters >= config.budget:
                problem = "its budget for this month is spent"
            found.append(Status(config, kinds.is_web(config.kind), characters, calls, failures, seconds, problem))
        return found


def _save(connection: sa.Connection, config: Config) -> None:
    values = asdict(config)
    connection.execute(
        upsert(connection, engines).values(values).on_conflict_do_update(index_elements=["name"], set_=values)
    )
