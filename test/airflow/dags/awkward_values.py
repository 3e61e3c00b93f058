"""Values and keys that viewers get wrong."""

from datetime import datetime, timezone
from urllib.parse import quote

import pendulum
from airflow import __version__
from harness import Reading

try:
    from airflow.sdk import DAG, task
except ImportError:  # Airflow 2
    from airflow import DAG
    from airflow.decorators import task

IS_AIRFLOW_2 = __version__.startswith("2.")
VALUES = {
    "big_int": 9007199254740993,
    "big_int_nested": {"ids": [9007199254740993, {"deep": -9007199254740995}]},
    "float_one": 1.0,
    "floats_nested": [1.0, 0.1, 1e-07, -2.5],
    "string_number": "123",
    "string_null": "null",
    "string_json": '{"a": 1}',
    "zero": 0,
    "false": False,
    "empty_string": "",
    "empty_list": [],
    "empty_dict": {},
    "none": None,
    "tuple_ints": (1, 2),
    "tuple_strings": ("1", "2"),
    "list_ints": [1, 2],
    "set": {1, 2},
    "frozenset": frozenset({3}),
    "datetime_seoul": pendulum.datetime(2022, 1, 20, tz="Asia/Seoul"),
    "datetime_utc": datetime(2024, 1, 2, 3, 4, 5, 678901, tzinfo=timezone.utc),
    "proto": {"__proto__": {"x": 1}},
    "numeric_keys": {"10": "ten", "2": "two"},
    "korean": "안녕하세요 세계",
    "emoji": "rocket 🚀",
    "like_wildcards": "100% of_it",
    "quotes": 'it\'s "quoted" \\ and\nsplit',
    "nan_in_text": {"name": "xNaN"},
    "password": "made-up-top-level",
    "credentials": {"user": "example", "password": "abc", "nested": {"api_key": "made-up-key"}},
    "database_url": "postgresql://example:made-up-in-url@db.example.com/sales",
    "html": "<img src=x onerror=alert(1)>",
    "script_url": "javascript:alert(1)",
    "formula": "=1+1",
    "dataclass": Reading("roof", 26.5),
}
ODD_KEYS = ["a/b", "with space", "what?", "hash#tag", "한글", "50%_off", "it's"]
AIRFLOW_2_ONLY = {
    "nan": [float("nan"), float("-inf")],
    "nul": "a\x00b",
    "huge_int": 2**100,
}

with DAG("awkward_values", schedule=None, start_date=datetime(2024, 1, 1)):

    @task
    def values(ti=None):
        storable = {**VALUES, **AIRFLOW_2_ONLY} if IS_AIRFLOW_2 else VALUES
        for key, value in storable.items():
            ti.xcom_push(key=key, value=value)

    @task
    def odd_keys(ti=None):
        for key in ODD_KEYS:
            # Airflow 3 puts the key into a URL as it is, which would cut it at "?" or "#".
            ti.xcom_push(key=key if IS_AIRFLOW_2 else quote(key), value=f"under {key}")

    @task(retries=1, retry_delay=pendulum.duration(seconds=1))
    def retried(ti=None):
        ti.xcom_push(key="both_tries", value=f"try {ti.try_number}")
        if ti.try_number == 1:
            ti.xcom_push(key="first_try_only", value=True)
            raise RuntimeError("The first try fails")

    values()
    odd_keys()
    retried()
