import pytest

from edsgym.envs.tennis import TennisState


def after(points, length="match", match=None):
    match = match or TennisState(length, server=0)
    for winner in points:
        match.award_point(int(winner))
    return match


SIX_ALL = ("0000" + "1111") * 6


@pytest.mark.parametrize(
    ("points", "calls", "games"),
    [
        ("0", ("15", "0"), (0, 0)),
        ("00011", ("40", "30"), (0, 0)),
        ("000111", ("40", "40"), (0, 0)),
        ("0001110", ("AD", "40"), (0, 0)),
        ("00011101", ("40", "40"), (0, 0)),
        ("000111011", ("40", "AD"), (0, 0)),
        ("0001110111", ("0", "0"), (0, 1)),
        ("001100", ("0", "0"), (1, 0)),
    ],
)
def test_a_game_needs_four_points_and_a_lead_of_two(points, calls, games):
    score = after(points).score
    assert (score.calls(), score.games) == (calls, games)


@pytest.mark.parametrize(
    ("games", "winner"),
    [("000000", 0), ("0101010111", 1), ("01010101010", None), ("010101010100", 0)],
)
def test_a_set_needs_six_games_and_a_lead_of_two(games, winner):
    assert after("".join(4 * game for game in games), "set").winner == winner


def test_a_tiebreak_needs_seven_points_and_a_lead_of_two():
    match = after(SIX_ALL + "01" * 6 + "0", "set")
    assert (match.score.tiebreak, match.score.calls(), match.over) == (True, ("7", "6"), False)
    assert after("111", match=match).winner == 1
    assert match.score.games == (6, 7)
    assert after(SIX_ALL + "0" * 6, "set").winner is None
    assert after(SIX_ALL + "0" * 7, "set").winner == 0


def test_the_serve_changes_by_game_and_the_side_by_point():
    match, seen = after(""), []
    for _ in range(12):
        seen.append((match.score.server, match.score.ad_side))
        match.award_point(1)
    assert seen == [(server, ad) for server in (0, 1, 0) for ad in (False, True) * 2]


def test_in_a_tiebreak_the_serve_changes_after_one_point_and_then_every_two():
    match, servers = after(SIX_ALL), ""
    for number in range(13):
        servers += str(match.score.server)
        assert match.score.ad_side == number % 2
        match.award_point(number % 2)
    assert servers == "0110011001100"


@pytest.mark.parametrize("tiebreak", ["0" * 7, "1" + "0" * 7, "11" + "0" * 7, "111" + "0" * 7])
def test_whoever_began_the_tiebreak_receives_in_the_next_set(tiebreak):
    score = after(SIX_ALL + tiebreak).score
    assert (score.sets, score.games, score.server) == ((1, 0), (0, 0), 1)


def test_each_length_of_episode_ends_when_it_should():
    for length, points in {"point": 1, "game": 4, "set": 24, "match": 48}.items():
        match = after("1" * (points - 1), length)
        assert not match.over
        assert after("1", match=match).winner == 1
    assert after("0" * 24 + "1" * 24 + "0" * 24).score.sets == (2, 1)


def test_the_seed_draws_the_first_server():
    assert 30 < sum(TennisState(seed=seed).score.server for seed in range(100)) < 70
