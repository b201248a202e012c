"""Run the poster's claims at their stated settings, on all cores, and print the verdicts."""

import argparse
from dataclasses import replace

from stableqda.errors import InputError
from stableqda.evidence import CLAIMS
from stableqda.evidence.report import verdict_report
from stableqda.evidence.stored import store_results


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m stableqda.evidence", description=__doc__)
    parser.add_argument("--claim", action="append", choices=CLAIMS, help="default: all of them")
    parser.add_argument("--jobs", type=int, default=-1, help="default: one for each core")
    parser.add_argument("--first-seed", type=int, default=0, help="to try other samples")
    parser.add_argument("--store", action="store_true", help="keep the results, for the page")
    options = parser.parse_args(arguments)
    if options.store and options.first_seed:
        parser.error("--store keeps the results of the stated seeds alone.")
    try:
        for claim in map(CLAIMS.__getitem__, options.claim or CLAIMS):
            results = claim.run(
                replace(claim.defaults, first_seed=options.first_seed), options.jobs
            )
            if options.store:
                store_results(claim.key, results)
            print(verdict_report(claim.title, claim.judge(results)), flush=True)
    except InputError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
