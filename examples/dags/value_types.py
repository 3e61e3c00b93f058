from datetime import date, datetime, timedelta
from decimal import Decimal

import pendulum

try:
    from airflow.sdk import Param, dag, task
except ImportError:  # Airflow 2
    from airflow.decorators import dag, task
    from airflow.models.param import Param


def samples(params):
    return {
        "tuple": (1, 2),
        "set": {1, 2, 3},
        "datetime": pendulum.datetime(2022, 1, 20, tz="Asia/Seoul"),
        "date": date(2024, 1, 2),
        "timedelta": timedelta(minutes=1, seconds=30),
        "decimal": Decimal("19.99"),
        "big_integer": params["big_integer"],
        "text": params["text"],
        "login": {"user": "example", "password": "made-up-password"},
    }


@dag(
    description="What survives serialization: tuples, sets, times, decimals, big integers and a DataFrame.",
    schedule=None,
    start_date=datetime(2024, 1, 1),
    tags=["xcom-example"],
    params={
        "big_integer": Param(2**53 + 1, type="integer", description="JavaScript would round this one."),
        "text": Param("안녕하세요, мир, 世界", type="string", description="Text in any script."),
    },
)
def value_types():
    @task
    def push_values(ti=None, params=None):
        for key, value in samples(params).items():
            ti.xcom_push(key=key, value=value)

    @task
    def read_values(ti=None, params=None):
        for key in samples(params):
            print(f"{key} arrives as {type(ti.xcom_pull(task_ids='push_values', key=key)).__name__}")

    @task(show_return_value_in_logs=False)
    def push_dataframe():
        """Needs pandas and pyarrow: Airflow stores a DataFrame as Parquet."""
        import pandas

        return pandas.DataFrame(
            {"kota": ["Jakarta", "Bandung", "서울"], "suhu": [31, 24, -2], "lembap": [0.78, 0.85, 0.4]}
        )

    push_values() >> read_values()
    push_dataframe()


value_types()
