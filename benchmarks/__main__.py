"""Run the benchmarks of the named topics, or of all."""

import importlib
import sys

from benchmarks.harness import print_rows

TOPICS = ["startup", "accuracy", "panel", "matching", "extraction", "records", "server", "datasets", "trials"]
TOPICS += ["models", "pages", "workbench"]

for topic in sys.argv[1:] or TOPICS:
    if topic not in TOPICS:
        sys.exit(f"No topic {topic}. Choose from: {', '.join(TOPICS)}")
    print(f"\n## {topic.capitalize()}\n")
    print_rows(importlib.import_module(f"benchmarks.{topic}").measure())
