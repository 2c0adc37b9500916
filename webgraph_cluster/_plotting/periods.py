"""An axis of periods."""

import pandas as pd


def period_ticks(periods: pd.PeriodIndex, most: int) -> tuple[list[int], list[str]]:
    """Return the places and the texts of evenly spaced ticks, from the first period on."""
    every = pd.period_range(periods[0], periods[-1])
    ticks = every[:: -(-len(every) // most)]
    # A week is known by its first day.
    return ticks.asi8.tolist(), [str(period).partition("/")[0] for period in ticks]
