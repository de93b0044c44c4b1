"""The widget in a real JupyterLab, with real keys and clicks."""

import ast

import pytest
from lab import jupyterlab
from paths import ROOT

from edsgym.render.tennis import pixel

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lab():
    with jupyterlab() as opened:
        yield opened


def test_a_grid_level_is_won_by_keys_that_jupyterlab_does_not_hear(lab, maze_files, tmp_path):
    maze = tmp_path / "maze.txt"
    maze.write_text(maze.read_text().replace("limit=30", "limit=2000"))
    box = lab.interact(f"'VGDL', **{maze_files!r}")
    cells = lab.page.locator(".jp-CodeCell").count()
    box.locator("img").click()
    for key in ("b", "m", "x", "a", "d", "d", "ArrowRight"):  # these would add and cut cells
        lab.page.keyboard.press(key)
    box.get_by_text("A win.").wait_for()
    assert lab.page.locator(".jp-CodeCell").count() == cells
    assert lab.run("print(w.episodes[0].outcomes, w.episodes[0].scores)") == "('win',) (2.0,)"


def test_a_territory_turn_is_played_by_clicks(lab):
    box = lab.interact("'Territory', opponent='Idle', seed=0, turns=1")
    cell, x, y = ast.literal_eval(
        lab.run(
            "s = w.session\n"
            "cell = next(filter(None, s.state.board.neighbours(s.state.players[0].capital)))\n"
            "print((cell, float(s.hexes.centre(cell).real), float(s.hexes.centre(cell).imag)))"
        )
    )
    lab.click(box, x, y)
    box.get_by_text("army 2").wait_for()
    box.get_by_role("button", name="End turn").click()
    box.get_by_text("Press R").wait_for()
    orders = lab.run("e = w.episodes[0]; print(e.states[0].orders(0, e.actions[0][0]))")
    assert orders == f"{{0: ArmyOrder(kind='conquer', target={cell})}}"


def test_connect_four_is_won_by_clicks_and_a_name_stays_text(lab):
    lab.run(
        f"import runpy; runpy.run_path({str(ROOT / 'examples' / 'connect_four.py')!r})\n"
        "def left(view, budget): return view.actions[0]\n"
        "left.__name__ = '<b>Left</b>'"
    )
    box = lab.interact("'mine/ConnectFour-v0', opponent=left")
    box.get_by_text("Player 1: <b>Left</b>").wait_for()
    for label in ("6", "Undo", "3", "3", "3", "3"):
        box.get_by_role("button", name=label).click()
    box.get_by_text("A win.").wait_for()
    assert box.locator("pre").inner_text().endswith("O . . X . . .")


def test_an_avatar_is_taught_by_clicks_and_then_plays(lab):
    box = lab.interact("'Tennis', opponent='Attacker', episode='set', seed=0")
    box.focus()
    for _ in range(6):
        lab.page.keyboard.press("ArrowUp")
    for _ in range(200):
        for spot in ((0.5, -12.5), (-2, 5), (2, 5)):
            lab.click(box, *pixel(*spot))
        if int(box.get_by_text("avatar knows").inner_text().split()[3]) >= 5:
            break
    box.get_by_role("button", name="Watch avatar").click()
    box.get_by_text("drew one of").wait_for()
    printed = lab.run("print(edsgym.play('Tennis', w.avatar).players, w.episodes[0].players)")
    assert printed == "('Your avatar', 'Grinder') ('You', 'Attacker')"


def test_the_human_mode_draws_one_picture_in_the_cell(lab):
    lab.run(
        "import gymnasium as gym\n"
        "env = gym.make('eds/Bait-v0', render_mode='human')\n"
        "env.reset(); env.step(1); env.step(2); env.close()"
    )
    (pictures := lab.page.locator(".jp-Cell").last.locator("img")).first.wait_for()
    assert pictures.count() == 1


def test_an_episode_is_scrubbed_in_its_cell(lab):
    lab.run("e = edsgym.play('Zelda', 'OLETS', seed=0, steps=300)\ne")
    viewer = lab.page.locator("iframe[title=Replay]").content_frame
    viewer.get_by_text("tick 0 of").wait_for()
    viewer.locator("#slider").fill("5")
    viewer.locator("#next").press("ArrowRight")
    viewer.get_by_text("tick 6 of").wait_for()
    move = lab.run("print(e.actions[6][0].name)")
    assert viewer.locator("aside p").first.inner_text() == f"OLETS plays {move}"
