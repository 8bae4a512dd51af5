"""How fast posts are placed, and by what evidence.

Run `python benchmarks/placement.py FILE...` on CSV files with `text` and, optionally, `location`.
"""

import csv
import importlib
import sys
import time
from collections import Counter
from pathlib import Path


def read_posts(paths: list[str]) -> list[tuple[str, str | None]]:
    posts: list[tuple[str, str | None]] = []
    for path in paths:
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            posts += ((row["text"], row.get("location")) for row in csv.DictReader(file))
    return posts


def main(paths: list[str]) -> None:
    posts = read_posts(paths)
    start = time.process_time()
    locate = importlib.import_module("chunav_core.places").locate
    print(f"loading: {(time.process_time() - start) * 1000:.0f} ms")
    for caches in ("empty", "warm"):
        start = time.process_time()
        placements = [locate(text, location) for text, location in posts]
        print(f"{caches} caches: {len(posts) / (time.process_time() - start):,.0f} posts/s")
    bases = Counter(placement.basis if placement else "unknown" for placement in placements)
    for basis, count in bases.most_common():
        print(f"{basis}: {count:,} of {len(posts):,} ({count / len(posts):.1%})")


if __name__ == "__main__":
    main(sys.argv[1:])
