"""Prints a DataFrame with the given numbers of rows and columns, as Airflow stores it."""

import json
import sys

import numpy as np
import pandas as pd
from airflow.serialization.serde import serialize

rows, columns = map(int, sys.argv[1:])
cells = np.random.default_rng(1).integers(0, 1000, (rows, columns))
print(json.dumps(serialize(pd.DataFrame(cells, columns=[f"c{n}" for n in range(columns)]))))
