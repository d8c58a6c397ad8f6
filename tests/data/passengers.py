"""A made-up table with the columns and the faults of Kaggle's Titanic."""

import numpy as np
import pandas as pd

HAND_PICKED = ["Survived", "Pclass", "Sex", "Age", "SibSp", "Parch", "Fare", "Embarked"]


def passengers(seed, n=891):
    random = np.random.default_rng(seed)
    cabin_class = random.choice([1, 2, 3], n, p=[0.24, 0.21, 0.55])
    female, age = random.random(n) < 0.35, random.gamma(4.5, 6.6, n).round()
    odds = -0.3 + 2.9 * female - 1.1 * (cabin_class - 1) + 1.6 * (age < 10)
    prefixes = random.choice(["", "PC ", "A/5 ", "STON/O2. "], 1600, p=[0.74, 0.1, 0.1, 0.06])
    tickets = np.char.add(prefixes, random.integers(1000, 400_000, 1600).astype(str))
    cabins = np.char.add(random.choice(list("ABCDE"), n), random.integers(1, 50, n).astype(str))
    titles = np.where(female, "Mrs.", "Mr.")
    return pd.DataFrame(
        {
            "PassengerId": np.arange(1, n + 1),
            "Survived": (random.random(n) < 1 / (1 + np.exp(-odds))).astype(int),
            "Pclass": cabin_class,
            "Name": [f'Family{i // 2}, {title} "P{i}"' for i, title in enumerate(titles)],
            "Sex": np.where(female, "female", "male"),
            "Age": np.where(random.random(n) < 0.2, np.nan, age),
            "SibSp": random.poisson(0.5, n),
            "Parch": random.poisson(0.4, n),
            "Ticket": random.choice(tickets, n),
            "Fare": (random.gamma(3, 28, n) / cabin_class**1.7).round(4),
            "Cabin": np.where(random.random(n) < 0.23, cabins, None),
            "Embarked": random.choice(["S", "C", "Q", None], n, p=[0.72, 0.19, 0.087, 0.003]),
        }
    )
