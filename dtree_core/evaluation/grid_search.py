"""Grid search and random search over two options."""

from collections.abc import Iterator

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.evaluation.alpha_selection import grow_unpruned
from dtree_core.evaluation.tuning import Sweep, only_cuts_back, values_to_try
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.conventions import TIE
from dtree_core.trees.options import Options

GRID, FINE_GRID = 7, 14  # values of each option
RANDOM_SHARE = 5  # a random search tries one cell in so many of the fine grid


class GridSearch:
    """`run` fills `losses` a line at a time, and can be left and resumed."""

    def __init__(
        self, data: Dataset, options: Options, names: tuple[str, str], random: bool
    ) -> None:
        self.data, self.names = data, names
        self.options = options.without(*names)
        algorithm = self.options.resolve(data)
        whole = grow_unpruned(data, algorithm)
        # Each line sweeps the option that needs only one tree a fold, if there is one.
        first_is_cheap = names[0] == "ccp_alpha" or only_cuts_back(names[0], algorithm)
        self._along = 0 if first_is_cheap and names[1] != "ccp_alpha" else 1
        n = FINE_GRID if random else GRID
        self.values = [values_to_try(name, self.options, whole, n) for name in names]
        self.losses = np.full([len(values) for values in self.values], np.nan)
        self.wanted = np.ones(self.losses.shape, bool)
        if random:
            order = np.random.default_rng(algorithm.holdout.seed).permutation(self.losses.size)
            self.wanted = order.reshape(self.losses.shape) <= self.losses.size // RANDOM_SHARE

    @property
    def done(self) -> float:
        """The share of the wanted cells that have their loss."""
        return float(np.mean(~np.isnan(self.losses[self.wanted])))

    def run(self, progress: Progress = no_progress) -> Iterator[None]:
        """Yield after each line."""
        along, across = self._along, 1 - self._along
        losses, wanted = (np.moveaxis(array, along, 1) for array in (self.losses, self.wanted))
        for line, cells, value in zip(losses, wanted, self.values[across], strict=True):
            if np.isnan(line[cells]).any():
                options = self.options.with_value(self.names[across], value)
                values = [self.values[along][i] for i in np.flatnonzero(cells)]
                line_sweep = Sweep(options, self.names[along], values, self.data)
                line[cells] = line_sweep.cross_validate(self.data, progress).mean
                yield

    def best(self) -> tuple[int, int]:
        """The cell with the least loss so far. Of equals, the one with the tightest limits."""
        cells = np.argwhere(self.losses <= np.nanmin(self.losses) * (1 + TIE))
        x, y = cells[(cells / self.losses.shape).sum(1).argmax()].tolist()
        return x, y
