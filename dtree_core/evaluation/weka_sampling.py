"""The rows that Weka 3.6 puts in each fold, in a percentage split and in J48's pruning set."""

import math
from collections.abc import Iterator

import numpy as np

from dtree_core.data.dataset import Dataset, Ints

NO_CLASS = -1
ROUNDING = 1e-9  # so that a third of 12 rows is 4


class JavaRandom:
    """`java.util.Random`, whose algorithm the Java specification fixes."""

    MULTIPLIER, INCREMENT, MODULUS = 0x5DEECE66D, 11, 2**48

    def __init__(self, seed: int) -> None:
        self._state = (seed ^ self.MULTIPLIER) % self.MODULUS

    def below(self, bound: int) -> int:
        """`nextInt(bound)`."""
        while True:
            self._state = (self._state * self.MULTIPLIER + self.INCREMENT) % self.MODULUS
            bits = self._state >> 17
            if bound.bit_count() == 1:
                return (bound * bits) >> 31
            value = bits % bound
            if bits - value + bound <= 2**31:  # or else low values would be a little likelier
                return value

    def shuffled(self, rows: Ints) -> Ints:
        """`Instances.randomize`."""
        order = rows.tolist()
        for last in range(len(order) - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return np.array(order, np.intp)


def _grouped_by_class(rows: Ints, classes: Ints) -> Ints:
    """The first row's class is swapped to the front, then the next row's, and so on."""
    order, labels, start = rows.tolist(), classes.tolist(), 0
    while start < len(order):
        label = labels[order[start]]
        for place in range(start, len(order)):
            if labels[order[place]] == label:
                order[start], order[place] = order[place], order[start]
                start += 1
    return np.array(order, np.intp)


def _dealt(rows: Ints, classes: Ints, n_folds: int) -> list[Ints]:
    """`Instances.stratify`: the rows are grouped by class, and dealt out to the folds."""
    grouped = _grouped_by_class(rows, classes)
    return [grouped[fold::n_folds] for fold in range(n_folds)]


def _with_unlabelled(data: Dataset) -> Ints:
    """The places of the rows, with NO_CLASS for each row of the table that has no class.

    Weka shuffles those rows too. They are known only if `data` is the whole table, in order.
    """
    n_rows, numbers = len(data) + data.unlabelled, data.row_numbers
    if numbers[-1] > n_rows or (np.diff(numbers) <= 0).any():
        return np.arange(len(data))
    places = np.full(n_rows, NO_CLASS)
    places[numbers - 1] = np.arange(len(data))
    return places


def folds(data: Dataset, n_folds: int, seed: int, shuffle: bool) -> Iterator[tuple[Ints, Ints]]:
    """Each fold's training and held-out rows, as in `Evaluation.crossValidateModel`.

    Weka also shuffles each fold's training rows, which matters only to J48's pruning set.
    """
    random, places = JavaRandom(seed), _with_unlabelled(data)
    classes = np.append(data.class_codes, NO_CLASS)[places]
    parts = _dealt(random.shuffled(np.arange(len(places))), classes, n_folds)
    for number, held in enumerate(parts):
        train = np.concatenate(parts[:number] + parts[number + 1 :])
        train = random.shuffled(train) if shuffle else np.sort(train)
        yield places[train], places[held]


def percentage_split(data: Dataset, share: float, seed: int) -> tuple[Ints, Ints]:
    """The training and test rows of `-split-percentage`."""
    places = JavaRandom(seed).shuffled(_with_unlabelled(data))
    percent = round(100 * (1 - share), 9)
    n_training = math.floor(len(places) * percent / 100 + 0.5)
    train, test = places[:n_training], places[n_training:]
    return train[train != NO_CLASS], test[test != NO_CLASS]


def pruning_set(data: Dataset, rows: Ints, share: float) -> Ints:
    """Those of the rows that `J48 -R -N n` prunes with: the last of n folds, for a share of 1/n."""
    order = np.concatenate(_dealt(rows, data.class_codes, max(round(1 / share), 2)))
    return order[len(order) - math.floor(share * len(order) + ROUNDING) :]
