"""The viewer's page, in a real browser."""

import base64
import io

import gymnasium as gym
import numpy as np
import pytest
from browser import chromium
from PIL import Image

import edsgym
from edsgym import tournament
from edsgym.agents import cases
from edsgym.cli import main

HOSTILE = '</script><img src=x onerror="document.title=1">&amp;$data é'


class Count(edsgym.State):
    def __init__(self):
        self.tick, self.total = 0, 0

    movers = property(lambda self: () if self.tick == 6 else (0,))
    outcomes = property(lambda self: ["win" if self.tick == 6 else None])
    scores = property(lambda self: [self.total])

    def legal_actions(self, player):
        return [0, 1, 2]

    def apply(self, action):
        self.tick, self.total = self.tick + 1, self.total + action

    def observe(self, player):
        return self.tick

    def key(self):
        return self.tick, self.total

    def __str__(self):
        return f"{HOSTILE} {self.total}"


class Counting(edsgym.Game):
    name = HOSTILE
    action_space, observation_space = gym.spaces.Discrete(3), gym.spaces.Discrete(7)

    def new_state(self, rng):
        return Count()


class Noisy(Counting):
    """Its sides are no multiple of a tile's, and its tiles fill more than one sheet."""

    def frame(self, state, player, names):
        return np.random.default_rng(state.tick).integers(256, size=(601, 607, 3), dtype=np.uint8)


class Talker:
    name = HOSTILE

    def act(self, state, player):
        self.tick = state.tick
        return 2

    def last_reasons(self):
        return [f"{HOSTILE} at {self.tick}"]


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a viewer. At the end, its script has raised nothing and it has asked for nothing."""
    context, faults = browser.new_context(viewport={"width": 700, "height": 900}), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda each: each.url[:5] in ("file:", "data:") or faults.append(each))

    def opened(viewer):
        viewer.save(path := tmp_path / "page.html")
        page = context.new_page()
        page.goto(path.as_uri())
        page.wait_for_selector("aside p")
        return page

    yield opened
    context.close()
    assert not faults


def pixels(page):

    address = page.evaluate("document.querySelector('canvas').toDataURL()")
    return np.array(Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))).convert("RGB"))


def ticks(page):
    return [int(text.split()[1]) for text in page.locator("header span").all_inner_texts()]


WORLDS = {
    "grid": lambda: edsgym.play("Butterflies", "Council", seed=0, steps=50),
    "grid for two": lambda: edsgym.play("Gemrush", ["OLETS", "Random"], seed=0, steps=30),
    "Territory": lambda: edsgym.play("Territory", ["Swarm", "Council"], seed=0, steps=20),
    "Tennis": lambda: edsgym.play("Tennis", "Council", seed=0, steps=20, episode="point"),
    "own": lambda: edsgym.play(Noisy(), "MCTS", seed=0, steps=50),
}


@pytest.mark.slow
@pytest.mark.parametrize("world", WORLDS)
def test_scrubbing_shows_the_films_own_frames(visit, world):
    episode = WORLDS[world]()
    page, frames = visit(episode), list(episode.frames())
    last = int(page.get_attribute("#slider", "max"))
    if world == "Tennis":  # whose decisions do not all have a frame
        wanted = {last: frames[-1], 0: frames[0]}
    else:
        wanted = {step: frames[step] for step in (last, 1, last - 1, last // 2, 0)}
    for step, frame in wanted.items():
        page.fill("#slider", str(step))
        assert np.array_equal(pixels(page), frame)
    for tick in range(1, 5):
        page.keyboard.press("ArrowRight")
        assert ticks(page) == [episode.states[tick].tick]
    page.keyboard.press("ArrowLeft")
    assert ticks(page) == [episode.states[3].tick]
    assert page.evaluate("document.documentElement.scrollWidth") <= 700


@pytest.mark.slow
def test_the_controls(visit):
    page = visit(edsgym.play(Counting(), Talker(), seed=0))
    for key, tick in [("End", 6), ("ArrowRight", 6), ("q", 6), ("Home", 0), ("ArrowLeft", 0)]:
        page.keyboard.press(key)
        assert ticks(page) == [tick]
    curve = page.locator(".curve")
    curve.click(position={"x": curve.bounding_box()["width"] * 4 / 6, "y": 9})
    assert (ticks(page), page.inner_text(".scores")) == ([4], f"{HOSTILE}: score 8")
    page.click("#back")
    assert ticks(page) == [3]
    page.keyboard.press("+")
    assert page.input_value("#speed") == "2"
    page.keyboard.press(" ")
    page.get_by_text("tick 6 of 6").wait_for()
    assert page.inner_text("#play") == "Play"


@pytest.mark.slow
def test_names_stay_text(visit):
    page = visit(edsgym.play(Counting(), Talker(), seed=0))
    page.click("#next")
    assert page.title() == HOSTILE
    assert page.inner_text("pre") == f"{HOSTILE} 2"
    assert page.inner_text("aside p") == f"{HOSTILE} plays 2"
    assert page.inner_text("aside li") == f"{HOSTILE} at 1"
    assert not page.locator("img").count()


@pytest.mark.slow
def test_it_tells_why(visit):
    page = visit(episode := edsgym.play("Zelda", "OLETS", seed=0, steps=300))
    ply = next(n for n, state in enumerate(episode.states[1:]) if state.score)
    page.fill("#slider", str(ply))
    (opinion,), text = episode.opinions[ply], page.inner_text("aside")
    assert f"OLETS plays {opinion.action.name}" in text
    assert "scoreChange=" in text
    assert page.inner_text("td[style^=outline] small") == str(opinion.visits[opinion.action])
    start = page.get_attribute(".paths polyline", "points").split(",")[:2]
    state = episode.states[ply]
    assert [int(each) // 24 for each in start] == [n // state.block for n in state.avatar()[1:3]]


@pytest.mark.slow
def test_two_episodes_share_a_slider(visit):
    long = edsgym.play("Zelda", "OLETS", seed=0, steps=100)
    page = visit(edsgym.play(Counting(), "Random", seed=0).beside(long))
    page.fill("#slider", "4")
    assert ticks(page) == [4, 4]
    page.keyboard.press("End")
    assert ticks(page) == [6, long.states[-1].tick]


@pytest.mark.slow
def test_in_a_cell_it_takes_its_hosts_theme_and_its_own_height(browser):
    with browser.new_page() as page:
        cell = edsgym.play(Counting(), Talker(), seed=0)._repr_html_()
        page.set_content(f'<body style="color:#eee;background:#111">{cell}')
        assert page.frames[1].inner_text("aside li") == f"{HOSTILE} at 0"
        assert page.frames[1].evaluate("document.documentElement.style.colorScheme") == "dark"
        page.wait_for_function("document.querySelector('iframe').offsetHeight < 500")


def test_the_swarm_tells_its_intents_and_plays_as_without():
    from edsgym.agents.swarm import Swarm, play

    episode = edsgym.play("Territory", ["Swarm", "Swarm"], seed=0)
    assert play(episode.states[0].copy(), [Swarm(), Swarm()])[-1] == episode.states[-1]
    calls = 0
    for state, reasons in zip(episode.states, episode.reasons, strict=False):
        intents = Swarm().plan(state, 1).intents
        assert ["calls for help" in line for line in reasons[1]] == [each.calls for each in intents]
        calls += sum(each.calls for each in intents)
    assert calls


def test_an_avatar_tells_of_its_case():
    taught = cases.CaseBased(cases.watch("Attacker", episodes=1))
    for avatar, words in [
        (taught, "similarity of"),
        (cases.CaseBased(), "no case applied"),
    ]:
        episode = edsgym.play("Tennis", avatar, seed=0, episode="point")
        assert words in " ".join(line for (lines,) in episode.reasons for line in lines)


def test_bad_input_is_named(tmp_path):
    episode = edsgym.play(Counting(), "Random", seed=0)
    with pytest.raises(TypeError, match="only episodes"):
        episode.beside("Zelda")
    with pytest.raises(ValueError, match=r"ends in \.html"):
        episode.beside(episode).save(tmp_path / "a.gif")

    class Floats(Counting):
        def frame(self, state, player, names):
            return np.zeros((4, 4, 3))

    with pytest.raises(ValueError, match="a frame is uint8"):
        edsgym.play(Floats(), "Random").save(tmp_path / "a.html")
    assert not list(tmp_path.iterdir())


def test_the_command_writes_the_page_of_its_episode(folder):
    assert main("run Zelda --agent OLETS --steps 50 --quiet --html a.html".split()) == 0
    edsgym.play("Zelda", "OLETS", seed=0, steps=50, level=0).save("b.html")
    assert (folder / "a.html").read_bytes() == (folder / "b.html").read_bytes()


@pytest.mark.slow
def test_the_report_links_to_a_replay_of_each_agent_in_each_game(browser, folder):
    settings = {"levels": [0], "steps": 20, "workers": 0, "progress": False}
    results = tournament.run("out", ["OLETS", "Random"], ["Zelda", "Bait"], **settings)
    assert "Watch" not in results.report("bare", replays=False).read_text("utf-8")
    with browser.new_page() as page:
        page.goto(results.report().resolve().as_uri())
        assert page.locator("a").count() == 4
        page.get_by_text("Random", exact=True).and_(page.locator("a")).last.click()
        game = page.inner_text("header b").split(",")[0]
        assert page.inner_text("header span") == f"tick 0 of {results.row('Random', game).ticks}"
        assert page.inner_text(".scores").startswith("Random")
