"""Tournaments of a language model: how threads speed one up, and a small real model's results."""

import argparse
import random
import tempfile
import threading
import time
from collections.abc import Callable

from edsgym import agents, tournament

Ask = Callable[[list[dict[str, str]]], str]


def slow(messages: list[dict[str, str]]) -> str:
    """It takes 0.2 s, and a tenth of its replies are invalid."""
    time.sleep(0.2)
    return "Let me think." if random.SystemRandom().random() < 0.1 else "Action: NIL"


def threads() -> None:
    games, seconds = ["Zelda", "Bait", "Aliens", "Lemmings"], {}
    for count in (32, 1):
        with tempfile.TemporaryDirectory() as folder:
            began = time.perf_counter()
            results = tournament.run(
                folder, agents.LanguageModel(slow), games, levels=range(4), runs=8, max_moves=10,
                threads=count, progress=False,
            )  # fmt: skip
            seconds[count] = time.perf_counter() - began
            failed = sum(not row.finished for row in results.rows)
            print(f"threads={count}: {seconds[count]:.1f} s, {failed} failed. {results.summary()}")
    print(f"{seconds[1] / seconds[32]:.1f} times as fast")


def local(name: str) -> Ask:
    """A model from Hugging Face, which answers one question at a time."""
    from transformers import pipeline

    chat, lock = pipeline("text-generation", name, dtype="float32"), threading.Lock()

    def ask(messages: list[dict[str, str]]) -> str:
        with lock:
            answer = chat(messages, max_new_tokens=12, do_sample=False)
        return str(answer[0]["generated_text"][-1]["content"])

    return ask


def real(name: str, folder: str) -> None:
    model = agents.LanguageModel(local(name), history=0, retries=1, name=name.rpartition("/")[2])
    results = tournament.run(folder, [model, "Random"], "Bait", levels=[0, 1], max_moves=4)
    print(results.summary(), results.table.drop(columns="error").to_string(), sep="\n")
    print(results.transcript(model.name, "Bait"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="on Hugging Face, as HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--out", default="language-model", help="the real model's folder")
    args = parser.parse_args()
    real(args.model, args.out) if args.model else threads()
