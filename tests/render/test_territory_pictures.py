"""The pictures, the window and the examples."""

import runpy

import numpy as np
import pytest
from paths import ROOT
from territory_scenes import open_ground, territory_env

import edsgym
from edsgym.agents.swarm import Scripted, Swarm, history, play
from edsgym.envs.territory import ArmyOrder, Board, State
from edsgym.interactive.territory import TerritorySession
from edsgym.interactive.window import show
from edsgym.players import adapt
from edsgym.render import territory as draw
from edsgym.render.screen import fitted
from edsgym.render.territory import symbols
from edsgym.render.territory.canvas import Hexes
from edsgym.render.territory.curves import curves

EXAMPLES = ROOT / "examples"


@pytest.fixture(scope="module")
def duel():
    return play(State(Board(3)), [Swarm(), Scripted()])


def test_land_has_its_owner_s_colour(duel):
    state, hexes = duel[12], Hexes(duel[12].board)
    picture = draw.frame(state).astype(int)
    for number, cell in state.cells.items():
        spot = hexes.centre(number) - hexes.size * (0.62 + 0.25j)
        red, _, blue = picture[int(spot.imag), int(spot.real)]
        assert hexes.cell_at(spot.real, spot.imag) == number
        if cell.owner is not None:
            assert (blue > red) == (cell.owner == 0)
    assert hexes.cell_at(0, 0) in (None, *np.flatnonzero(state.board.terrain == 5))


def test_frames_keep_their_shape_and_show_orders(duel):
    state = duel[5]
    assert {draw.frame(each).shape for each in duel[::8]} == {draw.frame(state).shape}
    ordered = draw.frame(state, {0: state.orders(0, Swarm().act(state, 0))})
    assert not np.array_equal(ordered, draw.frame(state))
    assert draw.frame(State(Board(0, 20), joins={19: 3}), size=8).dtype == np.uint8
    with pytest.raises(ValueError, match="2 names"):
        draw.frame(state, names=["one"])


def around(picture, at, reach):
    x, y = round(at.real), round(at.imag)
    return picture[y - reach : y + reach + 1, x - reach : x + reach + 1].astype(int)


def test_no_arrow_shows_through_the_points_of_a_cell():
    state, *row = open_ground()
    hexes, middle = Hexes(state.board), row[1]
    points = hexes.centre(middle) - hexes.size * (0.56 + 0.33j)
    for other in state.board.neighbours(middle):
        for start, target in [(middle, other), (other, middle)] if other is not None else ():
            state.set_army(0, 0, start, 10)
            bare = around(draw.frame(state), points, 2)
            ordered = around(draw.frame(state, {0: {0: ArmyOrder("attack", target)}}), points, 2)
            assert abs(ordered - bare).max() < 10


def test_in_a_crowd_a_seat_s_number_hides_no_army(monkeypatch):
    state = State(Board(0, 6))
    hexes, numbered = Hexes(state.board, 18), draw.frame(state, size=18)
    monkeypatch.setattr(symbols, "seat", lambda *_: None)
    bare = draw.frame(state, size=18)
    for player in state.players:
        army, flag = hexes.footing(player.capital), hexes.centre(player.capital) - 18j
        assert np.array_equal(around(numbered, army, 6), around(bare, army, 6))
        assert not np.array_equal(around(numbered, flag, 3), around(bare, flag, 3))


def test_the_key_has_arrows_only_where_orders_are_shown(duel):
    def has_arrows(orders):
        key = draw.frame(duel[0], orders)[:, Hexes(duel[0].board).width :]
        return (key == symbols.ORDER_COLOURS["attack"]).all(-1).any()

    assert has_arrows({})
    assert not has_arrows(None)


def test_nothing_drawn_gives_away_what_fog_hides():
    def drawn(ambush):
        env = territory_env(fog=True, render_mode="rgb_array")
        env.reset(seed=0)
        env.state.set_army(1, 6, env.state.players[1].capital, ambush)
        return env.render(), draw.plan_picture(env.state, Swarm().plan(env.state, 0))

    assert all(map(np.array_equal, drawn(0), drawn(50)))


def test_helpers_are_drawn_only_when_some_came(duel):
    def shows_help(swarm):
        picture = draw.negotiation(duel[12], swarm.plan(duel[12], 0))
        return (picture[: Hexes(duel[12].board).height] == (20, 190, 90)).all(-1).any()

    assert shows_help(Swarm())
    assert not shows_help(Swarm(negotiation=False))


def test_text_shows_armies_and_the_result(duel):
    assert "#aA40" in draw.text(duel[0])
    assert "#b" not in draw.text(State(Board(3), fog=True).seen_by(0))
    assert f"A: {duel[-1].players[0].points} points" in draw.text(duel[-1])
    assert "(win)" in draw.text(duel[-1])


def test_curves_plot_the_means(duel):
    table = history(duel)
    figure = curves({"$x": table[0], "both": table})
    for measure, axes in enumerate(figure.axes):
        assert np.array_equal(axes.lines[1].get_ydata(), table.mean(0)[:, measure])


def window(players=2, turns=24, **options):
    game = territory_env("idle", players, turns=turns).game
    return TerritorySession(game, [adapt("Idle") for _ in range(players - 1)], **options)


def click(opened, cell, right=False):
    centre = opened.hexes.centre(cell)
    opened.click(round(centre.real), round(centre.imag), right)


def test_an_order_stands_until_its_target_is_taken():
    opened = window()
    state = opened.state
    target = next(c for c in state.cells if state.board.distance(state.armies[0].cell, c) == 3)
    click(opened, target)
    assert (opened.orders, opened.selected) == ({0: ArmyOrder("conquer", target)}, 1)
    while opened.orders and not state.over:
        opened.press("space")
    assert state.cells[target].owner == 0
    assert opened.selected == 0


def test_keys_choose_the_army_and_the_kind_of_order():
    opened = window()
    target = opened.state.players[1].capital
    opened.press("tab")
    opened.press("d")
    click(opened, target)
    click(opened, target)
    assert opened.orders == {1: ArmyOrder("defend", target), 0: ArmyOrder("attack", target)}
    click(opened, opened.state.players[0].capital, right=True)
    opened.press("tab")
    opened.press("n")
    assert list(opened.orders) == [1]
    opened.press("s")
    assert (len(opened.orders), opened.selected) == (4, None)
    opened.press("space")
    assert list(opened.orders) == [1]


def test_a_right_click_offers_an_alliance_and_takes_the_offer_back():
    opened = window(3)
    for wish in (2, None):
        click(opened, opened.state.players[2].capital, right=True)
        opened.press("space")
        assert opened.state.players[0].wish == wish


@pytest.mark.parametrize("watching", [False, True])
def test_a_game_in_the_window(monkeypatch, capsys, watching):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame = pytest.importorskip("pygame")
    pygame.display.quit()  # another library may have left it open, with another driver
    keys = [pygame.K_v] * 4 + [pygame.K_s, pygame.K_SPACE] * 3 + [pygame.K_v, pygame.K_ESCAPE]
    events = [pygame.event.Event(pygame.MOUSEMOTION, pos=(300, 300))]
    events += [pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=(900, 5), button=1)]
    events += [pygame.event.Event(pygame.KEYDOWN, key=key) for key in keys]
    monkeypatch.setattr(pygame.event, "get", lambda: [events.pop(0)])
    opened = window(turns=3, watching=watching, say=print)
    opened.pace = None
    show(opened)
    assert capsys.readouterr().out.endswith(f"win, score {opened.state.lead(0):g}, 3 ticks\n")


def test_negotiation_saves_more_homes_in_the_example(capsys):
    runpy.run_path(str(EXAMPLES / "negotiator.py"), run_name="__main__")
    alone, together = (
        float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()[-2:]
    )
    assert together > alone


def test_in_a_crowd_players_of_one_name_share_a_hue():
    colours = np.array(symbols.player_colours(["Swarm 1", "Scripted 2"] * 7))
    assert len(set(map(tuple, colours))) == 14
    assert (colours[::2].argmax(axis=1) == 2).all()
    assert (colours[1::2].argmax(axis=1) == 0).all()


def test_a_window_is_shrunk_to_fit_the_screen():
    assert fitted((900, 500), (1300, 700)) == (900, 500)
    width, height = fitted((1400, 700), (1300, 900))
    assert width <= 1300
    assert width / height == pytest.approx(2, abs=0.01)


def test_no_cells_number_lies_on_an_arrow_into_it():
    episode = edsgym.play("Territory", ["Swarm", "Scripted"], seed=1, max_moves=16)
    hexes, ways = Hexes(episode.states[0].board), set()
    for state, actions in episode.plies():
        labels, bare = episode.game.picture_part.labels(state, actions), draw.frame(state, {})
        orders = {player: state.orders(player, action) for player, action in actions.items()}
        for army in state.armies:
            order = orders.get(army.player, {}).get(army.slot)
            if order and order.kind != "none" and order.target != army.cell:
                arrow = draw.frame(state, {army.player: {army.slot: order}}) != bare
                x, y = labels[f"#{order.target}"]
                assert arrow.any()
                assert not arrow[y - 5 : y + 6, x - 12 : x + 13].any()
                assert hexes.cell_at(x, y) == order.target
                ways.add(order.target - army.cell)
    assert len(ways) == 6
