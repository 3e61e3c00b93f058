"""Airflow 2 only: XComs written with enable_xcom_pickling on."""

import os
from collections import OrderedDict
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from uuid import UUID

import pendulum
from airflow import DAG
from airflow.decorators import task
from harness import Reading


class NamesACall:
    """Unpickling this would run a command, one that does nothing."""

    def __reduce__(self):
        return os.system, ("true",)


with DAG("pickled_values", schedule=None, start_date=datetime(2024, 1, 1)):

    @task
    def pickles(ti=None):
        import pandas

        # Airflow reads the setting at each push, so the other DAGs keep writing JSON.
        os.environ["AIRFLOW__CORE__ENABLE_XCOM_PICKLING"] = "True"
        values = {
            "tuple_key": {("a", None): 1},
            "plain": {"big": 2**70, "float": 1.0, "text": "안녕", "list": [True, None]},
            "bytes": b"\x00\xff binary",
            "set": {1, 2},
            "datetime": datetime(2024, 1, 2, 3, 4, 5, 678901, tzinfo=timezone.utc),
            "datetime_seoul": pendulum.datetime(2022, 1, 20, tz="Asia/Seoul"),
            "date": date(2024, 1, 2),
            "timedelta": timedelta(days=1, seconds=90),
            "decimal": Decimal("1.10"),
            "uuid": UUID(int=1),
            "ordered": OrderedDict(b=1, a=2),
            "dataclass": Reading("roof", 26.5),
            "dataframe": pandas.DataFrame({"suhu": [26, 27]}),
            "credentials": {"password": "made-up-pickled"},
            "names_a_call": NamesACall(),
        }
        for key, value in values.items():
            ti.xcom_push(key=key, value=value)

    pickles()
