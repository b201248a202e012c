"""Run every timing, each in a fresh process: `python -m benchmarks [NAME ...]`."""

import subprocess
import sys

NAMES = (
    "classifiers", "estimators", "densities", "accuracy", "bayes_rate", "tuned_speed", "live_view",
    "pages", "lessons", "reading", "your_data", "classroom", "crowd", "site", "memory",
)  # fmt: skip


def main() -> None:
    for name in sys.argv[1:] or NAMES:
        print(f"\n## {name}\n", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)


if __name__ == "__main__":
    main()
