import re
import subprocess
import sys

import pytest
from paths import ROOT


@pytest.mark.slow
def test_the_jax_learner_beats_random_play():
    pytest.importorskip("jax")
    said = subprocess.check_output(
        [sys.executable, ROOT / "examples/train_jax.py", "100"], text=True
    )
    learned, at_random = map(float, re.findall(r"-?[0-9]+\.[0-9]", said))
    assert learned > at_random + 3
