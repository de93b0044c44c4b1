"""The many ways to write a setting, which is a change, and a count or a cache, which is none."""

import importlib.util
import logging
import sys
import types
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from edsgym.fingerprint import Fingerprint, add_opened, changed_file
from edsgym.opened import Opened, contents

pytestmark = pytest.mark.usefixtures("folder")

IMPORTS = """
import argparse, collections, contextvars, dataclasses, enum, functools, json, logging, os, pathlib
import sqlite3, subprocess, threading, time, types, weakref
import numpy as np
"""


@pytest.fixture
def load(monkeypatch):
    def load(text):
        path = Path(f"mine{len(list(Path().glob('mine*')))}.py").resolve()
        path.write_text(IMPORTS + text)
        spec = importlib.util.spec_from_file_location("mine", path)
        monkeypatch.setitem(sys.modules, "mine", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return module.agent

    monkeypatch.setenv("MOVE", "")
    return load


def identity(agent):
    found = Fingerprint(agent)
    assert not found.doubt
    return found.digest, found.files


def agent_with(start, move, before="", after=""):
    move = move.replace("\n", "\n  ")
    return f"""{before}
class Agent:
 def __init__(self): {start}
 def __call__(self, view, budget):
  {move}
agent = Agent()
{after}
"""


def voice(before, move):
    return f"{before}\ndef agent(view, budget): return {move}"


FILL = "if view.tick not in self.q:\n self.q[view.tick] = abs(view.tick)\nreturn self.q[view.tick]"
SETTINGS = {
    "a loaded table": agent_with("self.q = {}", FILL, after="agent.q = {0: $}"),
    "a trained table": agent_with("self.q = {}", FILL, "def fit(t): t[0] = $", "fit(agent.q)"),
    "a global table": "Q = {}\nfor n in range(3): Q[n] = $\ndef agent(view, budget):\n"
    " if view.tick not in Q: Q[view.tick] = abs(view.tick)\n return Q[view.tick]",
    "fields": "@dataclasses.dataclass\nclass A:\n q: dict = dataclasses.field(default_factory=dict)"
    "\n def __call__(self, v, b): return self.q.setdefault(v.tick, abs(v.tick))\nagent = A({0: $})",
    "a local's source": agent_with("pass", "n = self.n\nreturn n", after="agent.n = $"),
    "a list's source": agent_with(
        "pass", "n = []\nn.append(self.n)\nreturn n", after="agent.n = $"
    ),
    "one that is handed on": agent_with("pass", "library.n = self.n", after="agent.n = $"),
    "a book": agent_with(
        "self.q = {}", FILL, after="def add(a):\n if 0 not in a.q: a.q[0] = abs($)\nadd(agent)"
    ),
    "a tree": agent_with(
        "self.q = {}",
        FILL.replace("abs(view.tick)", "Node()"),
        "class Node: pass",
        "agent(types.SimpleNamespace(tick=0), 0).visits = $",
    ),
    "a count that decides": agent_with("pass", "self.n += 1\nreturn self.n", after="agent.n = $"),
    "a count that is passed on": agent_with("pass", "self.n = act(self.n)", after="agent.n = $"),
    "a count in a template": agent_with(
        "pass", "self.n += 1\nreturn ask('{0.n}'.format(self))", after="agent.n = $"
    ),
    "a count that a constructor reads": "N = $\nclass Node:\n def __init__(self): self.n = N\n"
    "def agent(view, budget):\n global N\n N += 1\n return Node().n",
    "a wrapper": "class Plus:\n def __init__(self, f, n):\n  functools.update_wrapper(self, f)\n"
    "  self.n = n\n def __call__(self, v, b): return self.n\nagent = Plus(lambda v, b: 0, $)",
    "a metaclass's": voice("class M(type):\n def f(c): return $\nclass C(metaclass=M): 0", "C.f()"),
    "a variable": voice("KEY = 'MOVE'\nos.environ[KEY] = '$'", "os.environ[KEY]"),
    "by getattr": voice("m = types.ModuleType('m')\nm.best, N = $, 'best'", "getattr(m, N)"),
    "by globals": voice("def best(): return $\nN = 'best'", "globals()[N]()"),
    "by eval": voice("W, RULE = $, 'W + 1'", "eval(RULE)"),
    "a docstring": voice("def tool():\n 'Play $.'", "tool.__doc__"),
    "an argument": voice("args = argparse.Namespace(depth=$)", "args.depth"),
    "all arguments": voice("args = argparse.Namespace(depth=$)", "run(args)"),
    "a weak reference": voice("def f(): return $\nr = weakref.ref(f)", "r()()"),
    "a thread's": voice("mine = threading.local()\nmine.n = $", "mine.n"),
    "a context's": voice("n = contextvars.ContextVar('n', default=$)", "n.get()"),
    "keys": voice("keys = {$: 0}.keys()", "min(keys)"),
    "a mask": voice("m = np.ma.array([1, 2], mask=[$ == 1, 0], fill_value=1)", "m.argmin()"),
    "an archive": voice("np.savez('w', a=$)\nw = np.load('w' + '.npz')", "w['a']"),
    "a database": voice(
        "db = sqlite3.connect(':memory:')\ndb.execute('create table t as select $')", "db.cursor()"
    ),
    "a program": voice("pathlib.Path('bot.py').write_text('$')", "subprocess.run(['bot.py'])"),
    "a file in a folder": voice(
        "os.makedirs(D := 'd', exist_ok=True)\npathlib.Path('d/w.bin').write_text('$')",
        "compiled(os.path.join(D, 'w.bin'))",
    ),
    "a model's folder": voice(
        "os.makedirs('d', exist_ok=True)\npathlib.Path('d/m.safetensors').write_text('$')",
        "from_pretrained('d')",
    ),
    "a data frame": voice("import pandas\nt = pandas.DataFrame({'a': [$], 'b': ['x']})", "t.a[0]"),
}
NETWORKS = {
    "a stride": "nn.Conv1d(1, 1, 2, stride=$)",
    "dropout that is left on": "nn.Sequential(nn.Dropout()).train($ == 1)",
    "a function": "nn.TransformerEncoderLayer(4, 1, 4, activation=[0, torch.relu, torch.sin][$])",
    "a hook": "nn.Linear(1, 1)\nnet.register_forward_hook(lambda m, i, out: out * $)",
    "an attribute": "nn.Linear(1, 1)\nnet.mean = torch.ones(1) * $",
}
TORCH = "import torch\nfrom torch import nn\ntorch.manual_seed(0)\nnet = "
SETTINGS |= {name: voice(TORCH + made, "net(view)") for name, made in NETWORKS.items()}


@pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)
@pytest.mark.parametrize("name", SETTINGS)
def test_a_setting_counts_wherever_it_is_kept(load, name):
    if name in NETWORKS:
        pytest.importorskip("torch")
    one, again, two = (identity(load(SETTINGS[name].replace("$", n))) for n in "112")
    assert one == again != two


def test_a_module_that_is_found_by_its_name_counts(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "plugin", plugin := types.ModuleType("plugin"))
    agent = load(voice("import importlib", "importlib.import_module('plugin').MOVE"))
    plugin.MOVE, before = 1, identity(agent)
    assert identity(agent) != before


@pytest.mark.parametrize(("name", "same"), [("cache", True), ("q", False)])
def test_a_cache_that_play_saves_may_be_loaded(load, name, same):
    move = FILL.replace("return", "pathlib.Path('c').write_text(json.dumps(self.q))\nreturn")
    text = agent_with("self.q = json.loads(pathlib.Path('c').read_text())", move)
    Path("c").write_text("{}")
    before = identity(agent := load(text := text.replace("self.q", f"self.{name}")))
    agent(types.SimpleNamespace(tick=3), None)
    assert (identity(load(text)) == before) == same


def test_a_loggers_file_is_no_change(load, monkeypatch):
    agent, log = load(voice("", "len('moves.txt')")), logging.getLogger("mine")
    with closing(logging.FileHandler("moves.txt")) as handler:
        monkeypatch.setattr(log, "handlers", [handler])
        before = identity(agent)
        log.warning("moved")
        assert identity(agent) == before


def test_an_argument_that_only_the_script_reads_is_no_change(load):
    text = voice("args = argparse.Namespace(depth=1, runs=$)", "args.depth")
    assert identity(load(text.replace("$", "1"))) == identity(load(text.replace("$", "2")))


ASK = "def ask(n): return [n]"
GATHERED = {
    "a sum": agent_with("self.n = 0", "self.n = self.n + 1"),
    "a countdown": agent_with("self.n = 0", "self.n -= 1"),
    "a maximum": agent_with("self.n = 0", "self.n = max(self.n, view.tick)"),
    "a pair": agent_with("self.a = self.b = 0", "self.a, self.b = view.tick, 1"),
    "printed": agent_with("self.n = 0", "self.n += 1\nif self.n % 9 == 0: print(f'{self.n}')"),
    "logged": agent_with("self.n = 0", "self.n += 1\nlogging.debug('%d', self.n)"),
    "a counter": agent_with("self.n = collections.Counter()", "self.n.update(a=1)"),
    "by key": agent_with("self.n = {}", "self.n['a'] = self.n.get('a', 0) + 1"),
    "a set": agent_with("self.seen = set()", "self.seen.add(view.tick)"),
    "a local's namesake": agent_with("self.n = 0", "n = view.tick\nself.n += n\nreturn n"),
    "a reply's namesake": agent_with("self.real = 0", "self.real += view.tick.real"),
    "a word of the prompt": agent_with("self.moves = 0", "self.moves += 1\nreturn 'your moves'"),
    "a class's": agent_with("pass", "type(self).n += 1", after="Agent.n = 0"),
    "nonlocal": "def make(n):\n def f(v, b):\n  nonlocal n\n  n += 1\n return f\nagent = make(0)",
    "a flag": voice("class E(enum.Flag):\n A, B = 1, 4", "E.A | E.B"),
    "a table": agent_with("self.q = {}", FILL),
    "in order": agent_with("self.q = collections.OrderedDict()", FILL),
    "lists": agent_with(
        "self.cache = {}",
        "if view.tick in self.cache:\n print('hit')\n return self.cache[view.tick]\n"
        "self.cache[view.tick] = ask(view.tick)",
        ASK,
        "json.dumps(agent.cache), len(agent.cache)",
    ),
    "by get": agent_with(
        "self.q = {}",
        "found = self.q.get(view.tick)\nif found is None:\n self.q[view.tick] = abs(view.tick)",
    ),
    "by KeyError": agent_with(
        "self.q = {}", "try: return self.q[view.tick]\nexcept KeyError: self.q[view.tick] = abs(1)"
    ),
}


@pytest.mark.parametrize("name", GATHERED)
def test_a_count_or_a_cache_is_no_change(load, name):
    before = identity(agent := load(GATHERED[name]))
    agent(types.SimpleNamespace(tick=3), None)
    assert identity(agent) == before


@pytest.mark.parametrize(
    "row",
    [float, str, np.float32, lambda n: (n, 0), lambda n: (0,) * (n % 3), lambda n: [0, n],
     lambda n: {"a": n}, lambda n: np.full(2, n), lambda n: [np.full(2000, n)[::-1]]],
)  # fmt: skip
def test_each_entry_of_a_long_table_counts(row):
    def digest(changed=None):
        return Fingerprint({(n, "a"): row(n + (n == changed)) for n in range(1200)}).digest

    assert digest() == digest() != digest(600)


def test_a_copied_project_looks_at_its_own_files(folder, monkeypatch):
    for name in ("old", "new"):
        (folder / name).mkdir()
        (folder / name / "w").write_text("1")
    monkeypatch.chdir("old")
    files, path = Fingerprint(None).files, str(Path("w").resolve())
    add_opened(Opened({path: contents(path)}), files, [files])
    monkeypatch.chdir("../new")
    assert not changed_file(files, files)
    Path("w").write_text("22")
    assert changed_file(files, files)
    Path("w").write_text("1")
    Path(path).unlink()
    assert not changed_file(files, files)


def test_a_disk_cache_is_no_change_in_whatever_order_games_end(folder):
    files = Fingerprint(None).files
    (folder / "cache").write_text("1")
    reader = Opened({"cache": contents("cache")})
    (folder / "cache").write_text("12")
    for opened in (Opened(written={"cache"}), reader):
        add_opened(opened, files, [files])
    assert not changed_file(files, files)
