"""Prints seeded values as this Airflow and `pickle` store them, each with what Python reads back."""

import base64
import dataclasses
import datetime as dt
import decimal
import json
import math
import pickle
import random
import sys
import uuid
import zoneinfo

import airflow
import numpy as np
import pandas as pd
import pendulum
from airflow.utils.json import XComEncoder

try:
    from airflow.sdk.serde import deserialize, serialize
except ImportError:
    from airflow.serialization.serde import deserialize, serialize

SEED = 20240102
ZONES = ["Asia/Seoul", "Europe/Paris", "America/St_Johns", "Australia/Lord_Howe", "UTC"]
WORDS = ["", "123", "null", "한글", "привет", "😀", 'a"b\\c', "x\ny\t", "a\0b", "__proto__", "10", "2", "NaN"]
FLOATS = [0.0, -0.0, 1.0, 0.1, 1e16, 1e-5, 1e300, 5e-324, math.nan, math.inf, -math.inf]

rng = random.Random(SEED)


@dataclasses.dataclass
class Reading:
    name: str
    amount: object


def instant():
    zone = rng.choice(ZONES)
    moment = dt.datetime.fromtimestamp(rng.randrange(-(10**9), 2 * 10**9), zoneinfo.ZoneInfo(zone))
    moment = moment.replace(microsecond=rng.choice([0, rng.randrange(10**6)]))
    return rng.choice([moment, moment.astimezone(dt.timezone.utc), pendulum.instance(moment)])


COMMON_LEAVES = [
    lambda: rng.choice([None, True, False, 0]),
    lambda: rng.choice([-1, 1]) * rng.getrandbits(rng.choice([7, 16, 31, 53, 54, 64, 300])),
    lambda: rng.choice(FLOATS),
    lambda: rng.uniform(-1, 1) * 10 ** rng.randrange(-20, 20),
    lambda: rng.choice(WORDS),
    instant,
    lambda: dt.date.fromordinal(rng.randrange(1, 3_000_000)),
    lambda: dt.timedelta(seconds=rng.randrange(-(10**6), 10**6), microseconds=rng.choice([0, 250, 999_999])),
    lambda: decimal.Decimal(rng.randrange(-(10**6), 10**6) * 10 + 1).scaleb(-2),
    lambda: rng.choice([np.int8, np.int64, np.uint16])(rng.randrange(100)),
]
PICKLE_LEAVES = [
    lambda: rng.randbytes(rng.randrange(6)),
    lambda: bytearray(rng.randbytes(3)),
    lambda: uuid.UUID(int=rng.getrandbits(128)),
    lambda: dt.time(rng.randrange(24), 5, 6, rng.choice([0, 70])),
    lambda: dt.datetime(2024, 2, 29, 1, 2, 3),
    lambda: dt.datetime(2024, 1, 2, tzinfo=dt.timezone(dt.timedelta(hours=-3, minutes=-30))),
    lambda: dt.datetime(2024, 3, 31, 12, 30, tzinfo=zoneinfo.ZoneInfo("Europe/Paris")),
    lambda: pd.Timestamp("2024-01-02T03:04:05.123456789", tz="Asia/Seoul"),
    lambda: {("a", None): 1, 2: 3, b"k": 4},
]


def value(leaves, depth=0):
    if depth > 2 or rng.random() < 0.25 * (depth + 1):
        return rng.choice(leaves)()
    items = [value(leaves, depth + 1) for _ in range(rng.randrange(6))]
    return rng.choice(
        [
            lambda: items + items[:1],
            lambda: tuple(items),
            lambda: dict(zip(rng.sample(WORDS, len(items)), items)),
            lambda: rng.choice([set, frozenset])(rng.sample(range(50), len(items))),
            lambda: Reading(rng.choice(WORDS), rng.choice(FLOATS)),
        ]
    )()


def frames():
    times = pd.to_datetime(["2022-01-19T15:00:00.000000001", None, "1969-12-31T23:59:59.5"])
    typed = pd.DataFrame(
        {
            "count": [9007199254740993, -1, 0],
            "unsigned": np.array([2**64 - 1, 0, 1], dtype="uint64"),
            "ratio": [1.0, math.nan, -math.inf],
            "single": np.array([0.1, 2, 3.5], dtype="float32"),
            "flag": [True, False, True],
            "label": pd.Series(["한글", None, "=1+1"], dtype=object),
            "naive": times,
            "local": times.tz_localize("UTC").tz_convert("Asia/Seoul"),
            "wait": pd.to_timedelta([90, None, -1.5], unit="s"),
            "price": [decimal.Decimal(d) for d in ["12345678901234567890.10", "-0.05", "0.00"]],
            "day": [dt.date(2024, 1, 2), None, dt.date(1900, 1, 1)],
            "clock": [dt.time(1, 2, 3, 4), dt.time(0, 0), None],
            "blob": [b"\x00\xff", b"", None],
            "grade": pd.Categorical([3, 1, 3]),
            "maybe": pd.array([1, None, 3], dtype="Int64"),
            "list": [[1, 2], [], None],
            "record": [{"x": 1.5}, {"x": 2.0}, None],
        }
    )
    plain = pd.DataFrame(np.arange(12.0).reshape(4, 3), columns=["a", "b", "c"])
    return [typed, plain, plain.iloc[1::2], plain.set_index("b"), plain.iloc[[3, 0, 1]], plain.iloc[:0]]


def float_text(number):
    return {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}.get(str(number), str(number))


def describe_cell(cell):
    if isinstance(cell, np.ndarray):
        return describe(cell.tolist())
    if isinstance(cell, np.floating):
        return ["float", float_text(cell)]
    return describe(cell.item() if isinstance(cell, np.generic) else cell)


def describe_frame(frame):
    if not (isinstance(frame.index, pd.RangeIndex) and frame.index.start == 0 and frame.index.step == 1):
        frame = frame.reset_index()
    rows = [{name: frame[name].iloc[row] for name in frame.columns} for row in range(len(frame))]
    return ["DataFrame", [["dict", [[describe(k), describe_cell(v)] for k, v in r.items()]] for r in rows]]


def describe(item):
    """`[type, text]` for a leaf and `[type, children]` for a container."""
    name = type(item).__name__
    if item is None or item is pd.NA:
        return ["NoneType", "null"]
    if isinstance(item, pd.DataFrame):
        return describe_frame(item)
    if isinstance(item, (dict, Reading)):
        fields = item if isinstance(item, dict) else vars(item)
        return [name, [[describe(k), describe(v)] for k, v in fields.items()]]
    if isinstance(item, (list, tuple)):
        return [name, [describe(child) for child in item]]
    if isinstance(item, (set, frozenset)):
        return [name, [describe(child) for child in sorted(item)]]
    if isinstance(item, (bytes, bytearray)):
        return [name, item.hex()]
    if isinstance(item, pd.Timedelta):
        return [name, str(item.to_pytimedelta())]
    if isinstance(item, (dt.date, dt.time)):
        return [name.replace("DateTime", "datetime"), item.isoformat()]
    if isinstance(item, float):
        return [name, float_text(item)]
    return [name, json.dumps(item) if isinstance(item, bool) else str(item)]


def write_json(item):
    if airflow.__version__.startswith("2."):
        return json.dumps(item, cls=XComEncoder)
    return json.dumps(serialize(item), ensure_ascii=False)


def case(kind, stored, read_back):
    return {"kind": kind, "stored": base64.b64encode(stored).decode(), "expected": describe(read_back)}


def cases():
    for item in [value(COMMON_LEAVES) for _ in range(120)] + frames():
        text = write_json(item)
        yield case("json", text.encode(), deserialize(json.loads(text)))
    # Only Airflow 2 pickles.
    if airflow.__version__.startswith("2."):
        for protocol in (2, 3, 4, 5):
            for item in [value(COMMON_LEAVES + PICKLE_LEAVES) for _ in range(60)] + frames():
                stored = pickle.dumps(item, protocol)
                yield case(f"pickle {protocol}", stored, pickle.loads(stored))


with open(sys.argv[1], "w") as output:
    output.write("[\n" + ",\n".join(json.dumps(one) for one in cases()) + "\n]\n")
