"""What the benchmarks of a class share."""

from itertools import chain

import numpy as np

from tests.server.students import Record


def milliseconds(record: Record, percentile: float, *kinds: str) -> float:
    times = chain(*(record.seconds[kind] for kind in kinds or record.seconds))
    return 1000 * np.percentile(list(times), percentile)


def all_met(checks: dict[str, bool]) -> bool:
    for text, met in checks.items():
        print(f"{text}: {'met' if met else 'MISSED'}", flush=True)
    return all(checks.values())
