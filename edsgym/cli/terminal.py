"""`edsgym play` in the terminal, for a game that has no window of its own."""

import argparse

from edsgym.cli import options
from edsgym.game import Game, Situation
from edsgym.players import Player, adapt
from edsgym.playing import runner_of, seed_in_order
from edsgym.runner import CallbackPlayer, Stop
from edsgym.setups import Setup


def play(game: Game, setup: Setup, args: argparse.Namespace) -> None:
    """A person types the moves, or watches `--agent` make them."""
    seed = args.seed % 2**64
    if not (args.agent or game.env_part.action_names):
        raise ValueError(f"a person can type only Discrete actions, and {game.name} has others")

    def seated(text: str, order: int) -> Player:
        return adapt(*options.player(text, game.name, args), seed_in_order(seed, order)).fork()

    def rival(order: int) -> Player:
        return seated(args.opponent or str(setup.rival), order + 1)

    agent = seated(args.agent, 0) if args.agent else CallbackPlayer(_typed)
    runner = runner_of(game, setup, agent, rival if setup.rival else None, keeps_states=False)
    for episode in runner.steps(seed):
        state = episode.states[-1]
        if (outcome := state.outcomes[setup.seat]) or setup.seat in state.movers:
            print(
                runner.game.text(state, setup.seat, episode.players), end="\n" * (2 - bool(outcome))
            )
    score = episode.scores[setup.seat]
    print(f"{game.name}: {outcome or 'stopped'}, score {score:.12g}, {state.tick} ticks")


def _typed(now: Situation) -> object:
    legal = {str(each): each for each in now.state.legal_actions(now.player)}
    try:
        while (action := legal.get(input(f"Your move ({' '.join(legal)}): ").strip())) is None:
            pass
    except EOFError:
        raise Stop from None
    return action
