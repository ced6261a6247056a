"""Run the benchmarks named on the command line, or all of them, and print their tables."""

import argparse

import advice
import interfaces
import quality
import searches
import speed
import wide

BENCHMARKS = {
    benchmark.__name__.removeprefix("measure_"): benchmark
    for benchmark in (
        *(searches.measure_whole_fit, searches.measure_estimator),
        *(
            speed.measure_evaluation,
            speed.measure_exhaustive,
            speed.measure_large,
            speed.measure_filters,
        ),
        *(speed.measure_start_up, speed.measure_study),
        *(quality.measure_early_stop, quality.measure_optimum, quality.measure_redundancy),
        *(wide.measure_wide, wide.measure_reading),
        *(advice.measure_recommendation, advice.measure_against_rfecv, advice.measure_command),
        *(interfaces.measure_functions, interfaces.measure_notebooks),
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(BENCHMARKS)}")
    names = parser.parse_args().names or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"unknown benchmarks: {', '.join(unknown)}")
    for name in names:
        print(f"\n## {name}: {BENCHMARKS[name].__doc__}", flush=True)
        print(BENCHMARKS[name]().to_string(na_rep=""), flush=True)
