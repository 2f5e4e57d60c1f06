"""Plays sixteen whole episodes at once with OpenEnv's own client, two of each seed, and prints them as JSON."""

import asyncio
import json
import random
import sys

from openenv import GenericEnvClient  # type: ignore[import-not-found]

EPISODES = 16


async def play(url: str, number: int, begun: asyncio.Barrier) -> dict[str, object]:
    seed = number // 2
    draw = random.Random(seed)
    async with GenericEnvClient(base_url=url) as env:
        step = await env.reset(seed=seed, keep=number == 0)
        await begun.wait()
        rewards = [(await env.step({"reply": "Let me think."})).reward]
        while not step.done:
            ids = [entry["id"] for entry in step.observation["menu"] if 1 in entry["slots"]]
            step = await env.step({"reply": json.dumps({"action1": draw.choice(ids), "action2": "hold"})})
            rewards.append(step.reward)
        state = await env.state()
    return {"rewards": rewards, "end": step.observation, "steps": state["step_count"], **step.metadata}


async def main(url: str) -> None:
    begun = asyncio.Barrier(EPISODES)
    print(json.dumps(await asyncio.gather(*(play(url, number, begun) for number in range(EPISODES)))))


asyncio.run(main(sys.argv[1]))
