"""Run the poster's claims at their stated settings, on all cores, and print the verdicts."""

import argparse

from stableqda.evidence import CLAIMS
from stableqda.evidence.report import verdict_report


def main() -> None:
    parser = argparse.ArgumentParser("python -m stableqda.evidence", description=__doc__)
    parser.add_argument("--claim", action="append", choices=CLAIMS, help="default: all of them")
    parser.add_argument("--jobs", type=int, default=-1, help="default: one for each core")
    arguments = parser.parse_args()
    for claim in map(CLAIMS.__getitem__, arguments.claim or CLAIMS):
        print(
            verdict_report(claim.title, claim.judge(claim.run(n_jobs=arguments.jobs))), flush=True
        )


if __name__ == "__main__":
    main()
