"""OpenSpiel's games as worlds, and its bots as players."""

import json
import pickle
import runpy
import subprocess
import sys
from collections import Counter
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from paths import SAVED
from pettingzoo.test import api_test, parallel_api_test

import edsgym
from edsgym import agents, tournament
from edsgym.cli import main
from edsgym.envs import aec_env, parallel_env
from edsgym.envs.openspiel import Bot
from edsgym.envs.single import GameEnv

pyspiel = pytest.importorskip("pyspiel")

VARIED = """tic_tac_toe hex(board_size=4) breakthrough(rows=5,columns=3) nim pig(winscore=10)
    kuhn_poker(players=3) leduc_poker goofspiel(num_cards=4) matrix_pd matrix_coordination catch
    cliff_walking morpion_solitaire misere(game=tic_tac_toe())""".split()


def made(text, **parameters):
    return edsgym.make_game(f"openspiel:{text}", **parameters)


def after(text, *moves):
    state = made(text).sample.copy()
    for move in moves:
        state.apply(*np.atleast_1d(move).tolist())
    return state


@pytest.mark.parametrize("text", VARIED)
def test_a_game_keeps_its_promises_and_pays_what_openspiel_does(text):
    edsgym.check_game(game := made(text), episodes=1)
    last = edsgym.play(game, ["MCTS@20"] * game.players, seed=0).states[-1]
    assert list(last.scores) == last.spiel.returns()
    assert pickle.loads(pickle.dumps(last)) == last


def test_importing_edsgym_does_not_import_openspiel():
    code = "import sys, edsgym.agents.named; sys.exit('pyspiel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_parameters_have_one_spelling():
    assert made("hex", board_size=4).name == made("hex(board_size=4)").name
    assert made("hex(board_size=4)").varied(board_size=3).action_space.n == 9
    assert made("nim()").name == "openspiel:nim"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("mfg_garnet", "mean-field"),
        ("negotiation", "draws its own random numbers"),
        ("crossword", "does not number its actions"),
        ("hexx", "did you mean 'hex'"),
        ("", "unknown OpenSpiel game"),
        ("connect_four(rows=0)", "must be 1 or more"),
        ("hex(board_size=9999)", "at most 50,000,000"),
        ("go(board_size=30)", "up to 19"),
        ("catch(columns=0)", "must be 1 or more"),
        ("hex(size=3)", "Unknown parameter 'size'"),
        ("hex(board_size=", "cannot load"),
        ("misere", "Missing parameter game"),
    ],
)
def test_a_game_that_does_not_fit_is_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        made(text)


@pytest.mark.parametrize(
    ("text", "moves", "scores", "outcomes"),
    [
        ("tic_tac_toe", [0, 3, 1, 4, 2], (1, -1), "win loss"),
        ("matrix_rps", [(1, 1)], (0, 0), "draw draw"),
        ("matrix_pd", [(0, 0)], (5, 5), "draw draw"),
        ("matrix_pd", [(1, 0)], (10, 0), "win loss"),
        ("matrix_coordination", [(1, 1)], (1, 1), "win win"),
        ("matrix_coordination", [(0, 1)], (0, 0), "loss loss"),
        ("tic_tac_toe", [4, 4], (1, -1), "win loss"),  # these are forfeits
        ("leduc_poker", [0], (-13, 13), "loss win"),
        ("goofspiel(num_cards=3)", [(0, 1), (0, 0)], (-1, 1), "loss win"),
        ("goofspiel(num_cards=3)", [(0, 1), (0, 1)], (-1, -1), "loss loss"),
        ("catch", [99], (-1,), "loss"),
    ],
)
def test_scores_and_outcomes(text, moves, scores, outcomes):
    state = after(text, *moves)
    assert (state.scores, state.outcomes, state.over) == (scores, tuple(outcomes.split()), True)
    with pytest.raises(ValueError, match="the game is over"):
        state.apply(0)


def test_keys_find_transpositions_only_where_the_board_settles_the_future():
    assert after("connect_four", 0, 1, 2) == after("connect_four", 2, 1, 0)
    assert after("go(board_size=3)", 0, 4, 8) != after("go(board_size=3)", 8, 4, 0)  # for its ko


def test_chance_is_fair_and_follows_the_seed():
    state, rolls = made("pig").sample, Counter()
    for seed in range(1200):
        (trial := state.copy(seed)).apply(0)
        rolls[trial.spiel.history()[-1]] += 1
    assert len(rolls) == 6
    assert all(150 < count < 250 for count in rolls.values())


def test_a_seed_leaves_no_trace_in_a_game_without_chance():
    state = made("nim").sample
    assert pickle.dumps(state.copy(1)) == pickle.dumps(state.copy(2))


def test_a_guess_keeps_the_players_card_and_not_the_others():
    state = made("kuhn_poker").sample
    own = state.spiel.history()[0]
    deals = Counter(tuple(state.seen_by(0, seed).spiel.history()) for seed in range(200))
    assert deals.keys() == {(own, other) for other in range(3) if other != own}
    assert min(deals.values()) > 70


@pytest.mark.parametrize("text", ["phantom_ttt", "colored_trails"])
def test_secrets_that_cannot_be_resampled_keep_out_only_those_who_would_see_them(text):
    game = made(text)
    last = edsgym.play(game, ["Random"] * game.players, seed=0).states[-1]
    assert last.spiel.is_terminal()  # so nobody has forfeited
    for name in ("MCTS", "ISMCTSBot"):
        with pytest.raises(ValueError, match="cannot resample"):
            edsgym.play(game, [name] * game.players, seed=0)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("text", ["kuhn_poker", "goofspiel(num_cards=3)", "liars_dice_ir"])
def test_every_form_of_environment(text):
    edsgym.register("spiel/Test-v0", f"openspiel:{text}")
    try:
        gym.utils.env_checker.check_env(gym.make("spiel/Test-v0").unwrapped)
        envs = gym.make_vec("spiel/Test-v0", 3)
        envs.reset(seed=0)
        assert any(envs.step(envs.action_space.sample())[2].any() for _ in range(20))
    finally:
        del gym.registry["spiel/Test-v0"]
    parallel_api_test(parallel_env(f"openspiel:{text}"), 20)
    if text != "liars_dice_ir":  # PettingZoo's test knows no text
        api_test(aec_env(f"openspiel:{text}"), 20)


@pytest.mark.parametrize(
    ("text", "bot"),
    [("connect_four", "MCTSBot(simulations=50)"), ("leduc_poker", "ISMCTSBot(simulations=20)")],
)
def test_a_bot_is_seeded_by_the_episode(text, bot):
    def played():
        return [tuple(edsgym.play(made(text), [bot, bot], seed=seed).actions) for seed in range(5)]

    assert (first := played()) == played()
    assert len(set(first)) > 1


def test_a_bot_is_an_agent_and_an_opponent_that_a_saved_state_restores():
    env = GameEnv(made("connect_four"), opponent="MCTSBot(simulations=2)")
    observation, info = env.reset(seed=0)
    agent, saved = agents.make("MCTSBot", env, seed=0), env.clone_state()
    first = env.step(3)[0]
    env.restore_state(saved)
    observation = env.step(3)[0]
    assert np.array_equal(observation, first)
    while "outcome" not in info:
        observation, *_, info = env.step(agent.predict(observation)[0])
    assert info["outcome"] == "win"


@pytest.mark.parametrize(
    ("game", "bot", "reason"),
    [
        ("Tennis", "MCTSBot", "only OpenSpiel's games"),
        ("openspiel:matrix_rps", "MCTSBot", "game of turns"),
        ("openspiel:nim", "ISMCTSBot", "hidden information"),
        ("openspiel:nim", "MCTSBot(simulations=1)", "simulations must be from 2"),
    ],
)
def test_a_bot_that_does_not_fit_is_refused(game, bot, reason):
    with pytest.raises(ValueError, match=reason):
        edsgym.play(game, [bot, bot], seed=0)


class Follower(pyspiel.Bot):
    """Keeps its own board, from what it is told."""

    def __init__(self, game, player_id, rng):
        super().__init__()
        self.board, self.player, self.rng = game.new_initial_state(), player_id, rng

    def inform_action(self, state, player, action):
        self.board.apply_action(action)

    def step(self, state):
        assert (self.board.history(), state.current_player()) == (state.history(), self.player)
        self.board.apply_action(action := self.rng.choice(state.legal_actions()))
        return action


def test_a_users_bot_is_told_of_the_other_moves():
    episode = edsgym.play(made("pig(winscore=10)"), [Follower, Follower], seed=0)
    assert episode.states[-1].spiel.is_terminal()
    uniform = Bot(lambda player_id, seed: pyspiel.make_uniform_random_bot(player_id, seed))
    assert edsgym.play(made("oshi_zumo"), [uniform] * 2, seed=0).states[-1].spiel.is_terminal()
    with pytest.raises(TypeError, match="give its class"):
        edsgym.play(made("nim"), [pyspiel.make_uniform_random_bot(0, 0), "Random"])


def test_a_bot_cannot_see_the_others_card():
    seen = []

    class Peeker(pyspiel.Bot):
        def step(self, state):
            seen.append(state.history()[1])
            return 1  # a bet, so that it moves once

    episodes = [edsgym.play(made("kuhn_poker"), [Peeker, "Random"], seed=n) for n in range(100)]
    real = [each.states[0].spiel.history()[1] for each in episodes]
    assert 30 < sum(np.equal(seen, real)) < 70


@pytest.mark.slow
def test_a_tournament_resumes_replays_and_refuses_another_openspiel(tmp_path, monkeypatch):
    games, entrants = ["openspiel:kuhn_poker"], ["MCTS@20", "ISMCTSBot(simulations=10)"]

    def run(runs):
        return tournament.run(tmp_path, entrants, games, runs=runs, round_robin=True, workers=1)

    first = len(run(1).rows)
    assert len((results := run(2)).rows) == 2 * first
    assert results.report().is_file()
    for row in (results := tournament.load(tmp_path)).rows:
        assert row.score in results.episode(*row.key).states[-1].scores
    saved = json.loads((tmp_path / "settings.json").read_text())["games"][games[0]]
    assert saved["parameters"] == {"players": 2}
    monkeypatch.setattr(pyspiel, "__version__", "99")
    with pytest.raises(ValueError, match="other rules or settings"):
        run(3)
    with pytest.raises(ValueError, match="was played with OpenSpiel"):
        tournament.load(tmp_path).episode(*row.key)
    assert tournament.load(tmp_path).report().is_file()


@pytest.mark.slow
def test_a_users_bot_reaches_a_tournaments_worker_from_its_file(tmp_path):
    (file := tmp_path / "mine.py").write_text(
        "import pyspiel\n"
        "class First(pyspiel.Bot):\n"
        "    def step(self, state): return state.legal_actions()[0]\n"
    )
    results = tournament.run(
        tmp_path / "t", [f"{file}:First"], "openspiel:catch", runs=2, workers=1
    )
    assert [row.finished for row in results.rows] == [True, True]


def test_the_run_command(capsys):
    main(["run", "openspiel:tic_tac_toe", "--agent", "MCTSBot", "--opponent", "MCTSBot"])
    assert "draw" in capsys.readouterr().out


@pytest.mark.slow
def test_a_network_learns_a_game_and_needs_a_tensor():
    pytest.importorskip("torch")
    from edsgym import learning

    network = learning.train("openspiel:catch(rows=4,columns=3)", timesteps=200_000, seed=0)
    game = made("catch(rows=4,columns=3)")
    assert sum(edsgym.play(game, [network], seed=n).states[-1].scores[0] for n in range(40)) > 10
    blind = learning.train("openspiel:phantom_ttt", timesteps=1000, seed=0)
    last = edsgym.play("openspiel:phantom_ttt", [blind, "Random"], seed=0).states[-1]
    assert last.spiel.is_terminal()
    with pytest.raises(ValueError, match="needs a tensor"):
        learning.train("openspiel:morpion_solitaire", timesteps=100)


def test_the_benchmark_counts_every_move_that_the_bot_simulates(monkeypatch):
    rules = pytest.importorskip("open_spiel.python.games.tic_tac_toe")
    script = Path(__file__).parents[2] / "benchmarks" / "counted_bot.py"
    counted_search = runpy.run_path(str(script))["counted_search"]
    applied, apply = [], rules.TicTacToeState._apply_action
    monkeypatch.setattr(
        rules.TicTacToeState, "_apply_action", lambda *given: applied.append(apply(*given))
    )
    game = rules.TicTacToeGame()
    state = game.new_initial_state()
    for seed, action in enumerate([4, 0, 1, 7, 3, 5]):  # the last positions are soon solved
        state.apply_action(action)
        applied.clear()
        assert counted_search(state, 60, seed)[1] == len(applied) > 0


def test_a_saved_tournament_opens_and_replays_with_the_openspiel_that_played_it():
    results = tournament.load(SAVED / "tournament-openspiel-3")
    hex_3, poker = "openspiel:hex(board_size=3)", "openspiel:kuhn_poker"
    assert [row.game for row in results.rows] == [hex_3, hex_3, poker, poker]
    if (played := results.settings["games"][poker]["version"]) != pyspiel.__version__:
        with pytest.raises(ValueError, match=f"was played with OpenSpiel {played}"):
            results.replay(*results.rows[0].key)
    else:
        ticks = [results.episode(*row.key).states[-1].tick for row in results.rows]
        assert ticks == [row.ticks for row in results.rows]
