"""`edsgym play` in the terminal, for a game that has no window of its own."""

import argparse

from edsgym.cli.play import env_to_play, watched
from edsgym.game import Game


def play(game: Game, args: argparse.Namespace) -> None:
    env = env_to_play(game, args)
    agent = watched(args, env)
    if agent is None and not game.env_part.action_names:
        raise ValueError(f"a person can type only Discrete actions, and {game.name} has others")
    observation, info = env.reset(seed=args.seed % 2**64)
    while "outcome" not in info:
        print(env.game.text(env.state, env.player, env.names), end="\n\n")
        if agent:
            action = agent.predict(observation)[0]
        else:
            legal = {str(each): each for each in env.state.legal_actions(env.player)}
            try:
                while (
                    action := legal.get(input(f"Your move ({' '.join(legal)}): ").strip())
                ) is None:
                    pass
            except EOFError:
                break
        observation, *_, info = env.step(action)
    else:
        print(env.game.text(env.state, env.player, env.names))
    outcome = info.get("outcome", "stopped")
    print(f"{game.name}: {outcome}, score {info['score']:.12g}, {info['tick']} ticks")
