"""The parts that go beyond the paper: confidence, vetoes, consensus, and more arbitrators."""

import json
import math
import signal
import threading
import time

import pytest
from episodes import run
from paths import SAVED
from tiny import grid_env, maze
from voices import Fixed

from edsgym import agents
from edsgym.agents import Appraiser, Bandit, Budget, Ensemble, InTurn, Opinion, View
from edsgym.agents.ensemble.learned import FEATURES, features
from edsgym.vgdl import Action

NIL, UP, LEFT, DOWN, RIGHT, _ = Action
CORRIDOR = "A" + "c" * 28 + "g"


class Saying(Fixed):
    def __init__(self, action, label="Saying", **fields):
        self.answer, self.label = Opinion(action, **fields), label
        self.reset()

    @property
    def name(self):
        return self.label


def verdict(*voices, **settings):
    return run(Ensemble(voices, **settings), maze("A.g"), 1)[0].opinion


def guard(*vetoes):
    return Saying(NIL, confidence=0, vetoes=frozenset(vetoes))


def test_a_vetoed_voice_falls_back_on_its_next_best_or_stands_aside():
    bold = Saying(UP, value=9, values={UP: 9, RIGHT: math.nan, LEFT: 1, DOWN: 5, 17: 8})
    opinion = verdict(guard(UP), bold, Fixed(RIGHT, 3))
    assert (opinion.action, opinion.value, opinion.taken, opinion.vetoes) == (DOWN, 5, 1, {UP})
    assert verdict(guard(UP), Fixed(UP, 9), Fixed(RIGHT, 3)).action == RIGHT


def test_vetoes_add_up_but_never_forbid_everything():
    assert verdict(guard(NIL, UP, LEFT), guard(DOWN), Fixed(UP)).action == RIGHT
    assert verdict(guard(NIL, UP, LEFT), guard(DOWN, RIGHT), Fixed(UP)).action == UP


def test_a_veto_reaches_out_of_a_nested_ensemble():
    inner = Ensemble([guard(UP), Fixed(LEFT, 1)])
    assert verdict(inner, Fixed(UP, 9)).action == LEFT


def test_a_voice_that_abstains_is_followed_only_if_all_do():
    assert verdict(Saying(UP, value=9, confidence=0), Fixed(LEFT, 1)).action == LEFT
    assert verdict(Saying(UP, confidence=0)).action == UP


def test_most_confident_ignores_values():
    voices = Saying(UP, value=9, confidence=0.2), Saying(LEFT, value=-9, confidence=0.3)
    assert verdict(*voices, select=agents.most_confident).action == LEFT


def test_values_are_normalised_by_rank_or_by_range():
    values = {0: -1e9, 1: 2, 2: 2, 3: 1}
    assert agents.by_rank(values) == {0: 1 / 4, 1: 1, 2: 1, 3: 1 / 3}
    assert agents.by_range({0: -math.inf, 1: 10, 2: 30, 3: 15}) == {0: 0, 1: 0, 2: 1, 3: 0.25}
    assert agents.by_range({0: 7, 1: 7}) == {0: 1, 1: 1}


def test_consensus_finds_everyones_second_choice_whatever_their_scales():
    small = Saying(UP, values={UP: 0.010, LEFT: 0.009, DOWN: 0})
    large = Saying(DOWN, values={UP: -5000, LEFT: 4000, DOWN: 5000})
    opinion = verdict(small, large, select=agents.Consensus(agents.by_range))
    assert (opinion.action, opinion.taken) == (LEFT, None)
    assert opinion.values == pytest.approx({UP: 0.5, LEFT: 0.9, DOWN: 0.5})
    sure = Saying(RIGHT, label="sure", confidence=0.99)
    assert verdict(Saying(UP, confidence=0.1), sure, select=agents.Consensus()).taken == 1


def test_in_turn_passes_on_what_is_left_and_stops_at_certainty():
    voices = [Saying(UP, steps=20), Saying(LEFT, steps=30), Saying(DOWN, confidence=1), Fixed(UP)]
    run(Ensemble(voices, arbitrator=InTurn([1, 0.5, 1, 1])), maze("A.g"), 1, steps=100)
    offered = [[budget.steps for _, budget in voice.asked] for voice in voices]
    assert offered == [[100], [40], [50], []]


class Shy(Saying):
    """Takes part only at these ticks."""

    def __init__(self, *ticks):
        super().__init__(UP, "shy", value=9, confidence=0.9)
        self.ticks = ticks

    def takes_part(self, view):
        return view.tick in self.ticks


FOND_OF_THE_SHY = Appraiser({"shy": (3,) + (0,) * 9, "Fixed": (0,) * 10})
each_arbitrator = pytest.mark.parametrize(
    "arbitrator",
    [
        agents.Central(), agents.Asynchronous(), InTurn([0.5, 1]), agents.Parallel(), Bandit(),
        Bandit(seats=1), agents.Learned(FOND_OF_THE_SHY), agents.Portfolio(FOND_OF_THE_SHY),
    ],
    ids=lambda each: type(each).__name__,
)  # fmt: skip


@each_arbitrator
def test_a_voice_is_heard_only_when_it_takes_part_and_otherwise_costs_nothing(arbitrator):
    shy, other = Shy(2), Fixed(RIGHT)
    _, actions = run(Ensemble([shy, other], arbitrator=arbitrator), maze(CORRIDOR), 5, steps=100)
    assert len(shy.asked) == 1
    assert actions[:2] + actions[4:] == [RIGHT] * 3
    assert other.asked[1] == (1, Budget(steps=100))


@each_arbitrator
def test_there_is_a_move_even_if_no_voice_takes_part(arbitrator):
    assert UP in run(Ensemble([Shy(), Shy()], arbitrator=arbitrator), maze(CORRIDOR), 2)[1]


def test_a_voice_that_leaves_while_awaited_ends_the_asynchronous_wait():
    ensemble = Ensemble([Fixed(RIGHT), Shy(0)], arbitrator=agents.Asynchronous())
    assert run(ensemble, maze(CORRIDOR), 3)[1] == [NIL, RIGHT, RIGHT]


@pytest.mark.parametrize(
    "wrap", [agents.Occasional, lambda v: agents.Rationed(v, 0.5), lambda v: Ensemble([v])]
)
def test_a_voice_inside_another_keeps_its_wishes(wrap):
    assert run(Ensemble([wrap(Shy(1)), Fixed(RIGHT)]), maze(CORRIDOR), 3)[1] == [RIGHT, UP, RIGHT]
    assert wrap(agents.Tactician()).plans_turns
    assert not wrap(Shy()).plans_turns


def test_an_overruled_voice_sits_out_for_longer_each_time():
    overruled, heeded = Fixed(UP, 0), Fixed(RIGHT, 1)
    voices = [agents.Occasional(overruled, longest=7), agents.Occasional(heeded)]
    run(Ensemble(voices), maze(CORRIDOR), 24)
    assert [tick for tick, _ in overruled.asked] == [0, 2, 6, 14, 22]
    assert len(heeded.asked) == 24
    assert len(overruled.told) == 23


def test_the_bandit_moves_budget_and_trust_to_the_voice_that_scores():
    useless, scorer = Saying(NIL, confidence=0.6), Saying(RIGHT)
    ensemble = Ensemble([useless, scorer], agents.most_confident, Bandit())
    _, actions = run(ensemble, maze(CORRIDOR), 28, steps=1000)
    assert (actions[0], actions[-10:]) == (NIL, [RIGHT] * 10)
    assert useless.asked[0][1].steps == 500
    assert useless.asked[-1][1].steps < 400


def test_the_bandit_swaps_a_voice_that_gets_nowhere():
    useless, scorer = Fixed(NIL), Fixed(RIGHT)
    _, actions = run(Ensemble([useless, scorer], arbitrator=Bandit(1, stint=5)), maze(CORRIDOR), 20)
    assert actions == [NIL] * 5 + [RIGHT] * 15
    assert len(useless.asked) == 5


def test_parallel_voices_overlap_and_each_has_the_whole_budget():
    barrier, budgets = threading.Barrier(2, timeout=30), []

    def meeting(view, budget):
        barrier.wait()
        budgets.append(budget.steps)
        return RIGHT

    run(Ensemble([meeting, meeting], arbitrator=agents.Parallel()), maze("A.g"), 1, steps=70)
    assert budgets == [70, 70]


def test_parallel_voices_repeat_with_a_seed():
    def moves():
        env = grid_env("Chase")
        env.reset(seed=0)
        voices = [agents.Seeker(), agents.MCTS(), agents.RS()]
        return run(Ensemble(voices, agents.at_random, agents.Parallel()), env, 20, steps=200)[1]

    assert moves() == moves()


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
def test_ctrl_c_stops_voices_on_threads_however_deep():
    view, main, pressed = View(grid_env("Aliens").game.start()), threading.get_ident(), []

    def press_once(view, budget):
        if not pressed:
            pressed.append(time.sleep(0.2))
            signal.pthread_kill(main, signal.SIGINT)
        return NIL

    inner = Ensemble([agents.Council()], arbitrator=agents.Parallel())
    ensemble = Ensemble([agents.RS(), inner, press_once], arbitrator=agents.Parallel())
    with pytest.raises(KeyboardInterrupt):
        ensemble.opinion(view, Budget(steps=10**12))
    assert ensemble.opinion(view, Budget(steps=50)).action in view.actions


def still_and_restless():
    return [features(View(grid_env(name).game.start())) for name in ("Bait", "Butterflies")]


def puzzler_and_athlete():
    still, restless = still_and_restless()
    return Appraiser.fit(
        {
            "puzzler": [(still, True), (restless, False)] * 20,
            "athlete": [(still, False), (restless, True)] * 20,
        }
    )


@pytest.mark.parametrize(("name", "picked"), [("Bait", 0), ("Butterflies", 1)])
def test_an_appraiser_steers_the_learned_arbitrator_and_the_portfolio(name, picked):
    for arbitrator in (agents.Learned, agents.Portfolio):
        voices, env = [Saying(UP, "puzzler"), Saying(DOWN, "athlete")], grid_env(name)
        env.reset(seed=0)
        ensemble = Ensemble(voices, agents.most_confident, arbitrator(puzzler_and_athlete()))
        assert run(ensemble, env, 2, steps=1000)[1] == [(UP, DOWN)[picked]] * 2
        assert voices[picked].asked[1][1].steps > 650
    assert voices[1 - picked].asked == []


def test_the_shipped_appraiser_gives_puzzles_to_the_solver():
    appraiser, names = Appraiser.load(), ["Solver", "Seeker"]
    (solver, seeker), (solver_by_chance, seeker_by_chance) = (
        appraiser.chances(names, seen) for seen in still_and_restless()
    )
    assert solver > seeker
    assert solver_by_chance < seeker_by_chance


def test_an_appraiser_is_saved_and_loaded(tmp_path):
    appraiser = puzzler_and_athlete()
    appraiser.save(tmp_path / "a.json")
    assert Appraiser.load(tmp_path / "a.json") == appraiser


def test_an_appraiser_of_format_1_gives_the_chances_that_it_did_when_saved():
    appraiser = Appraiser.load(SAVED / "appraiser-1.json")
    still, restless = (
        appraiser.chances(["puzzler", "athlete"], seen) for seen in still_and_restless()
    )
    assert still + restless == pytest.approx([0.9215, 0.0785, 0.0574, 0.9426], abs=1e-4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Expecting value"),
        ("[1]", "not an appraiser"),
        ('{"format": 2}', "format is 2"),
        (json.dumps({"format": 1, "weights": {"a": [1]}}), "10 finite weights"),
        (json.dumps({"format": 1, "weights": {"a": [math.nan] * len(FEATURES)}}), "finite"),
    ],
)
def test_a_damaged_appraiser_is_refused(tmp_path, text, message):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(ValueError, match=message):
        Appraiser.load(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: verdict(Saying(UP, confidence=math.nan)), "confidence nan"),
        (lambda: verdict(Saying(UP, vetoes=3)), "vetoes"),
        (lambda: verdict(Fixed(UP), arbitrator=InTurn([1, 1])), "an offer for each of the 1"),
        (lambda: verdict(Fixed(UP), arbitrator=agents.Learned()), "but not Fixed"),
        (lambda: InTurn([0]), "above 0"),
        (lambda: Bandit(seats=0), "above zero"),
        (lambda: agents.Occasional(Fixed(UP), -1), "from 0 up"),
        (lambda: agents.Survivor(tolerance=math.nan), "tolerance"),
        (lambda: agents.Scout(depth=0), "depth"),
    ],
)
def test_misuse_gets_a_clear_error(misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse()
