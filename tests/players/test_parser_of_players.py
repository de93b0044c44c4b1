"""A player's text means the same wherever a player is named."""

import gymnasium as gym
import pytest

import edsgym
from edsgym import agents, tournament
from edsgym.cli import main
from edsgym.players import names

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize(
    ("game", "text", "name", "steps"),
    [
        ("Shootout", "mcts@50", "MCTS", 50),
        ("Shootout", "Deep = MCTS(depth=20) @ 70 steps", "Deep", 70),
        ("Tennis", "net rusher", "NetRusher", 2000),
        ("Tennis", "NET_RUSHER@9", "NetRusher", 9),
        ("Territory", "swarm", "Swarm", 2000),
        ("Territory", "Lazy=idle", "Lazy", 2000),
    ],
)
def test_text_names_one_player_everywhere(game, text, name, steps, capsys):
    env = gym.make(f"eds/{game}-v0", opponent=text)
    for player in (agents.make(text, env), env.unwrapped.opponents[1]):
        assert (player.name.partition(" ")[0], player.budget.steps) == (name, steps)
    results = tournament.run(
        "out", text, game, levels=0 if game != "Territory" else None, workers=0
    )
    [budgets] = results.settings["budgets"].values()
    assert (results.rows[0].agent[: len(name)], budgets[game]) == (name, f"{steps} steps")
    assert main(["run", game, "--agent", text, "--opponent", text, "--quiet"]) == 0
    assert name in capsys.readouterr().out


def test_a_budget_in_text_is_the_one_that_is_spent():
    env = gym.make("eds/Aliens-v0")
    agent = agents.make("MCTS@50", env, steps=900)
    agent.predict(env.reset(seed=0)[0])
    assert 40 < agent.opinion.steps <= 50
    with pytest.raises(ValueError, match="share of the ensemble's"):
        agents.Ensemble(["MCTS@50"])


def test_the_trainer_takes_the_same_text():
    pytest.importorskip("torch")
    trainer = edsgym.learning.Trainer("Tennis", teacher="mcts@30", opponent="net rusher")
    assert trainer.teacher.budget.steps == 30


def test_only_commands_and_tournaments_run_a_named_file(folder):
    (folder / "mine.py").write_text("open('ran', 'w').close()\nvoice = lambda view, budget: 0")
    env = gym.make("eds/Shootout-v0")
    for text in ("mine.py:voice", "model.zip"):
        with pytest.raises(ValueError, match="only commands and tournaments"):
            agents.make(text, env)
        with pytest.raises(ValueError, match="only commands and tournaments"):
            env.unwrapped.opponent = text
    assert not (folder / "ran").exists()


class Sitter:
    def __init__(self, action=0):
        self.action = action

    def act(self, state, player):
        return self.action


def test_a_registered_player_is_named_like_any_other(monkeypatch):
    monkeypatch.setattr(names.catalogue(), "agents", dict(names.catalogue().agents))
    for _ in range(2):
        edsgym.register_player("Sitter", Sitter)
    assert gym.make("eds/Shootout-v0", opponent="sitter(2)").unwrapped.opponent.action == 2
    assert tournament.run("out", "Sitter", "Bait", levels=0, workers=0).rows[0].finished
    for taken in ("MCTS", "mcts", "Net_Rusher"):
        with pytest.raises(ValueError, match="is taken"):
            edsgym.register_player(taken, Sitter)


def test_an_agent_and_its_opponent_never_share_a_memory():
    env = gym.make("eds/Shootout-v0", opponent=(planner := agents.OLETS()))
    assert agents.make(planner, env).voice is planner
    assert env.unwrapped.opponent is not planner
