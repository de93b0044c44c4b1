import os
import shutil
import signal
import subprocess

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

# A job in a shell's background ignores Ctrl-C, and the tests of it would search for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


@pytest.fixture
def minari(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    return pytest.importorskip("minari")


@pytest.fixture(scope="session")
def display():
    """The environment variables of a virtual screen, on which xdotool sends real events."""
    pytest.importorskip("pygame")
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = "Xvfb -displayfd 1 -screen 0 1600x1000x24 -nolisten tcp -noreset".split()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        number = server.stdout.readline().decode().strip()
        yield os.environ | {"DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11"}
        server.terminate()


@pytest.fixture
def maze_files(tmp_path):
    from tiny import MAZE  # not above, as NumPy must load after OMP_NUM_THREADS is set

    (tmp_path / "maze.txt").write_text(MAZE)
    (tmp_path / "maze_lvl0.txt").write_text("wwwwww\nwAccgw\nwwwwww")
    return {"game": str(tmp_path / "maze.txt")}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder. Games that are registered as `folder/...` are forgotten after."""
    import gymnasium as gym

    monkeypatch.chdir(tmp_path)
    yield tmp_path
    for known in [known for known in gym.registry if known.startswith("folder/")]:
        del gym.registry[known]
