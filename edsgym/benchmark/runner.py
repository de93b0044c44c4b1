"""Starts, resumes or grows a study. Each test is a tournament's folder, and so resumes too."""

import dataclasses
import itertools
import logging
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from tqdm import tqdm

import edsgym
from edsgym import agents
from edsgym.arguments import training_budget, whole, worker_count
from edsgym.benchmark.entrants import Learning, entrants_of, is_alone
from edsgym.benchmark.folder import FORMAT, note_files, own_folder, save
from edsgym.benchmark.scores import REFERENCES
from edsgym.benchmark.splits import EPISODES, Split, finished, safe_name, splits_of
from edsgym.benchmark.study import RECORD, Study, folder_of
from edsgym.benchmark.training import Training, kept_network
from edsgym.benchmark.workers import train_all
from edsgym.files import StrPath
from edsgym.fingerprint import Fingerprint
from edsgym.parts import Json
from edsgym.players import Entrant, Playable
from edsgym.players.network import checked_objective
from edsgym.tournament.entrants import by_name, contestants_of
from edsgym.tournament.pickling import pickled
from edsgym.tournament.schedule import digest

MOST_SEEDS, MOST_EPISODES = 10_000, 10_000
USUAL_TIMESTEPS = 1_000_000

_log = logging.getLogger("edsgym")


def run(
    folder: StrPath,
    learner: Any,
    *,
    games: Any = None,
    timesteps: int | None = None,
    seconds: float | None = None,
    seeds: int = 3,
    objective: str | Iterable[str] = "win",
    episodes: int = EPISODES,
    level: Any = None,
    test_level: Any = None,
    opponent: Playable = "Random",
    workers: int | None = None,
    progress: bool = True,
) -> Any:
    """Train each learner on each game with each seed, and test them all on the same levels.

    Only what `folder` lacks is run. It returns a `Study`, whose report it has written. For a
    learner that is given alone, with one objective, it returns that learner's `Scores`.

    Args:
        learner: a function from a `Task` to anything that can play; "PPO", "Student", "SB3" or
            "mine.py:learn"; any of those with search, as in "Student+PUCT"; or a player that does
            not learn, as a tournament takes it. Or several of these, in a list or by name.
        games: what `edsgym.make_game` takes, or "deceptive" for those seven. By default, the
            benchmark's eight.
        timesteps: the budget of one run, by default a million.
        seconds: the budget in CPU time instead.
        objective: "win" or "score", or both, to train each learner for each.
        episodes: in a test. Each has a generated level of its own, and fixed levels are repeated.
        level: what to train on, or a mapping from games' names to that.
        test_level: what to test on, likewise. In Territory and Tennis, a level is an opponent.
        opponent: in the test of a game for several that has no opponents of its own.
        workers: joblib's `n_jobs`, by default every core. With 0 all is done in this process. A
            function that is given alone also trains here, unless this asks for several.
    """
    entrants, objectives = entrants_of(learner), _objectives(objective)
    budget, seeds = _budget(timesteps, seconds), whole("seeds", seeds, MOST_SEEDS)
    worker_count(cores := -1 if workers is None else workers)
    splits = splits_of(
        games, level, test_level, whole("episodes", episodes, MOST_EPISODES), opponent
    )
    for player in [*entrants.values(), Entrant.of(opponent)]:  # a mistake shows before any training
        if isinstance(player, Entrant):
            contestants_of(player, splits)
    is_lone = is_alone(learner) and len(objectives) == 1
    with ExitStack() as locks:
        work = _Work(Path(folder).expanduser(), splits, budget, seeds, locks)
        entries = [
            (
                f"{name} ({each})" if len(objectives) > 1 and each else name,
                work.enter(entrant, each),
            )
            for name, entrant in entrants.items()
            for each in (objectives if isinstance(entrant, Learning) else [""])
        ]
        record = {"format": FORMAT, "version": edsgym.__version__, **budget, "seeds": seeds}
        record |= {"games": work.games, "references": work.enter_references()}
        save(work.parent / RECORD, record | {"entrants": by_name("learner", entries)})
        here = workers == 0 or (is_lone and workers in (None, 1) and bool(work.modules))
        failures = work.run(cores, here, progress)
        study = Study(work.parent, record | {"entrants": dict(entries)})
    if study and not is_lone:
        study.report()
    if failures:
        cure = "The others are saved, and the same call tries these again"
        raise ValueError(f"{len(failures)} runs failed. The first was {failures[0]}. {cure}")
    return study[entries[0][0]] if is_lone else study


class _Work:
    """The trainings and the tests that a study needs, each once, by their folders."""

    def __init__(
        self, parent: Path, splits: dict[str, Split], budget: Json, seeds: int, locks: ExitStack
    ) -> None:
        self.parent, self.splits, self.budget, self.seeds = parent, splits, budget, seeds
        self.games = {name: split.saved() for name, split in splits.items()}
        self.trainings: dict[Path, Training] = {}
        self.searches: dict[Path, tuple[Split, int]] = {}
        self.players: dict[Path, tuple[Split, Entrant]] = {}
        self.records: dict[Path, tuple[Fingerprint, Json]] = {}  # of the learners' folders
        self._locks, self._folders = locks, dict[tuple[str, str], Path]()
        self._worlds = {name: Fingerprint([n.game, n.level]).modules for name, n in splits.items()}
        parent.mkdir(parents=True, exist_ok=True)

    @property
    def modules(self) -> set[str]:
        """The user's, on which the learners rest."""
        return {module for each, _ in self.records.values() for module in each.modules}

    def enter(self, entrant: Learning | Entrant, objective: str, games: Any = None) -> Json:
        """Add an entrant's work, and give what the study's record keeps of it."""
        if isinstance(entrant, Entrant):
            name = "" if isinstance(entrant.player, str) else entrant.label
            name = name or dataclasses.replace(entrant, label=None).name
            entry = {
                "folder": f"players/{safe_name(name)}.{digest(name, entrant.steps, entrant.ms):x}"
            }
            for game in self.splits if games is None else games:
                where = folder_of(self.parent, entry, self.games[game], 0)
                self.players[where] = self.splits[game], entrant
            return entry
        own = self._own_folder(entrant, objective)
        trained: Json = {"folder": own.name, "objective": objective}
        entry = trained | ({"search": entrant.search} if entrant.search else {})
        for seed, (game, split) in itertools.product(range(self.seeds), self.splits.items()):
            where = folder_of(self.parent, trained, self.games[game], seed)
            has_code = bool(self.records[own][0].modules or self._worlds[game])
            self.trainings[where] = Training(
                entrant.learn, split, self.budget, objective, seed, has_code
            )
            if entrant.search:
                where = folder_of(self.parent, entry, self.games[game], seed)
                self.searches[where] = split, entrant.search
        return entry

    def enter_references(self) -> Json:
        """Random and Council, for the games whose scale is not known beforehand."""
        games = [
            name
            for name, split in self.splits.items()
            if not split.has_reference and split.game.engine_part.plannable
        ]
        return {name: self.enter(Entrant(name), "", games) for name in REFERENCES}

    def _own_folder(self, entrant: Learning, objective: str) -> Path:
        for (_, its_objective), own in self._folders.items():  # a doubtful digest never repeats
            if self.records[own][0].thing is entrant.learn and its_objective == objective:
                return own
        fingerprint = Fingerprint(entrant.learn)
        if (key := (fingerprint.digest, objective)) not in self._folders:
            own, record = self._locks.enter_context(
                own_folder(self.parent, entrant.name, fingerprint, self.budget, objective)
            )
            self._folders[key], self.records[own] = own, (fingerprint, record)
        return self._folders[key]

    def _is_finished(self, folder: Path, split: Split) -> bool:
        saved = self.games[split.name]
        return finished(folder, saved["levels"], saved["runs"], edsgym.__version__) is not None

    def run(self, workers: int, here: bool, progress: bool) -> list[str]:
        """Do what is left, and say which runs failed. In this process, an error is raised."""
        runs = sorted(self.trainings.items(), key=lambda pair: pair[1].seed)
        left = {where: each for where, each in runs if not self._is_finished(where, each.split)}
        untrained = {where: each for where, each in left.items() if not kept_network(where)}
        if len(untrained) < len(runs):
            kept = len(runs) - len(untrained)
            _log.warning(
                "%s: kept %d finished runs, and %d are left.", self.parent, kept, len(untrained)
            )
        failures = []
        total = len(left) + len(self.searches) + len(self.players)
        untested = {where: each.split for where, each in left.items() if where not in untrained}
        with (
            closing(self._train(untrained, workers, here)) as trained,
            tqdm(total=total, unit="run", smoothing=0, disable=not progress) as bar,
        ):
            for where, error in itertools.chain(trained, self._test(untested, workers, here)):
                if error:
                    failures.append(f"{where}: {error}")
                    _log.warning("%s failed: %s", where, error)
                bar.update()
        return failures

    def _train(self, trainings: dict[Path, Training], workers: int, here: bool) -> Any:
        modules = self.modules.union(*self._worlds.values())
        packed = [] if here else pickled(list(trainings.values()), modules)
        sent = {n: each for n, each in zip(trainings, packed, strict=False) if type(each) is bytes}
        if sent:
            with closing(train_all(sent, workers)) as results:  # type: ignore[type-var]
                for where, error in results:
                    note_files(where, self.records[where.parent][1])
                    yield where, error
        if not here and len(sent) < len(trainings):
            _log.warning("What cannot be pickled is trained in this process, one run at a time.")
        for where in (each for each in trainings if each not in sent):
            fingerprint, record = self.records[where.parent]
            fingerprint.clear_caches()
            try:
                trainings[where].run(where, workers)
            finally:
                note_files(where, record)
                fingerprint.has_played(record["files"])
            yield where, ""

    def _test(
        self, untested: dict[Path, Split], workers: int, here: bool
    ) -> Iterator[tuple[Path, str]]:
        """Each of these is a tournament, which spreads its own episodes over the workers."""
        for where in [*untested, *self.searches, *self.players]:
            try:
                if where in untested:
                    untested[where].test(where, kept_network(where), workers)
                elif where in self.players:
                    self.players[where][0].test(where, self.players[where][1], workers)
                else:
                    self._search(where, *self.searches[where], workers)
            except ValueError as error:
                if here:
                    raise
                yield where, str(error)
            else:
                yield where, ""

    def _search(self, where: Path, split: Split, steps: int, workers: int) -> None:
        if not (network := kept_network(where.parent)):
            raise ValueError("PUCT needs the learner to return an agents.Network, and it has none")
        split.test(where, Entrant(agents.PUCT(network), steps), workers)


def _objectives(given: Any) -> list[str]:
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return list(dict.fromkeys(map(checked_objective, listed or [given])))


def _budget(timesteps: int | None, seconds: float | None) -> Json:
    timesteps, seconds = training_budget(timesteps, seconds)
    return {"timesteps": None if seconds else timesteps or USUAL_TIMESTEPS, "seconds": seconds}
