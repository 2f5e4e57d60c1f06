"""Writes prices.csv from the genai-prices package: pip install -U genai-prices && python3 update.py"""

import csv
import datetime
import importlib.metadata
import pathlib
from collections.abc import Iterator
from typing import Any

from genai_prices.data import providers  # type: ignore[import-not-found,unused-ignore]

# The domain of each provider's own API.
DOMAINS = {
    "anthropic": "anthropic.com",
    "cerebras": "cerebras.ai",
    "deepseek": "deepseek.com",
    "fireworks": "fireworks.ai",
    "google": "generativelanguage.googleapis.com",
    "groq": "groq.com",
    "minimax": "minimax.io",
    "mistral": "mistral.ai",
    "moonshotai": "moonshot.ai",
    "openai": "openai.com",
    "together": "together.xyz",
    "x-ai": "x.ai",
    "zai": "z.ai",
}
COLUMNS = ["input_mtok", "output_mtok", "cache_read_mtok", "cache_write_mtok"]
TODAY = datetime.datetime.now(datetime.UTC).date()


def spellings(clause: Any) -> Iterator[str]:
    """Whole names only: a pattern could give a new model the price of an old one."""
    for part in getattr(clause, "or_", []) + getattr(clause, "and_", []):
        yield from spellings(part)
    name = getattr(clause, "equals", None) or getattr(clause, "starts_with", "")
    if name[-1:].isalnum():
        yield name.lower()


def rates(model: Any) -> list[list[Any]]:
    """Rows of from, hours, above and the prices. Of those that apply, the last counts."""
    rows: list[list[Any]] = []
    for entry in model.prices if isinstance(model.prices, list) else [model]:
        when = getattr(entry, "constraint", None)
        start = getattr(when, "start_date", None)
        hours = f"{when.start_time:%H:%M}-{when.end_time:%H:%M}" if when and not start else ""
        if start and start <= TODAY:
            rows, start = [], None
        prices = [getattr(entry.prices, column, None) for column in COLUMNS]
        if None in prices[:2]:
            return []
        for above in sorted({0, *(tier.start for price in prices for tier in getattr(price, "tiers", []))}):
            rows.append([start or "", hours, above, *(at(price, above) for price in prices)])
    return rows


def at(price: Any, above: int) -> Any:
    reached = [tier.price for tier in getattr(price, "tiers", []) if tier.start <= above]
    return reached[-1] if reached else getattr(price, "base", price)


with pathlib.Path(__file__).with_name("prices.csv").open("w", newline="") as file:
    file.write(f"# genai-prices {importlib.metadata.version('genai-prices')}, {TODAY}\n")
    file.write("# From github.com/pydantic/genai-prices, (c) Pydantic Services Inc., MIT licence. Made by update.py.\n")
    file.write("# domain,names,from,UTC hours,above prompt tokens,input,output,cache read,cache write ($ a million)\n")
    table = csv.writer(file, lineterminator="\n")
    for provider in providers:
        ids = {model.id.lower() for model in provider.models}
        for model in provider.models if provider.id in DOMAINS else []:
            names = [model.id.lower(), *sorted(set(spellings(model.match)) - ids)]
            if provider.id != "google" or model.id.startswith("gemini"):
                table.writerows([DOMAINS[provider.id], " ".join(names), *row] for row in rates(model))
