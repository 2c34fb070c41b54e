"""Small made-up tables, and finished runs, for the playground's tests."""

import numpy as np
import pandas as pd

from core.regression.dataset import cars, from_table
from core.regression.playground import Playground
from core.tables import read_table


def houses(rows=120):
    random = np.random.default_rng(0)
    area = random.uniform(40, 200, rows).round(1)
    district = random.choice(["东城", "=West", "North"], rows)
    noise = random.normal(size=rows).round(2)
    price = 3 * area + 80 * (district == "North") + random.normal(0, 10, rows)
    return pd.DataFrame(
        {"area": area, "district": district, "noise": noise, "price": price.round(1)}
    )


def dataset_of(frame, **csv_options):
    return from_table(read_table("t.csv", frame.to_csv(index=False, **csv_options).encode()))


def trained(recipe, dataset=None):
    playground = Playground(dataset or cars(), recipe)
    playground.train(None).wait()
    return playground
