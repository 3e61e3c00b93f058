"""Pipelines that work until 3 November, and then fail, each task for a reason of its own."""

import os
import signal
import socket
from datetime import datetime
from decimal import Decimal

try:
    from airflow.providers.standard.operators.bash import BashOperator
    from airflow.providers.standard.operators.python import PythonOperator
    from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
    from airflow.sdk import DAG, Asset, dag, task
except ImportError:  # Airflow 2
    from airflow import DAG
    from airflow.datasets import Dataset as Asset
    from airflow.decorators import dag, task
    from airflow.operators.bash import BashOperator
    from airflow.operators.python import PythonOperator
    from airflow.operators.trigger_dagrun import TriggerDagRunOperator

MANUAL = {"schedule": None, "start_date": datetime(2024, 1, 1)}
ORDERS = Asset("s3://planted/orders")
SOURCE = "extract"


def is_bad(ds):
    return ds >= "2026-11-03"


@task(multiple_outputs=True)
def extract(ds=None):
    bad, day = is_bad(ds), int(ds[-2:])
    return {
        "orders": [
            {"region_id" if bad else "region": name, "total": 100 + day} for name in ("north", "south")
        ],
        "stats": {"rows": "1200" if bad else 1200 + day, "file": f"s3://planted/{ds}.csv"},
        "readings": [] if bad else [20 + day, 21],
        "visits": {"count": 0 if bad else 5000 + day, "sold": 40, "password": "made-up-secret-1"},
    }


@dag(**MANUAL)
def planted_data():
    @task
    def renamed_field(orders):
        return sorted(order["region"] for order in orders)

    @task
    def number_as_text(stats, margin=0):
        return stats["rows"] + margin

    @task
    def empty_list(readings):
        return max(readings)

    @task
    def zero_count(visits):
        try:
            return visits["sold"] / visits["count"]
        except ZeroDivisionError as error:
            raise RuntimeError(f"No rate for {visits['password']}") from error

    @task.branch
    def choose(ds=None):
        return "other_way" if is_bad(ds) else "enrich"

    @task
    def enrich():
        return {"rate": Decimal("1.10"), "pair": ("EUR", "USD")}

    @task
    def other_way():
        pass

    def convert(**context):
        return str(context["ti"].xcom_pull(task_ids="enrich")["rate"] * 2)

    @task
    def list_prices(ds=None):
        return [{"price": 10}, {"price": "n/a" if is_bad(ds) else 20}, {"price": 30}, {"price": 40}]

    @task
    def bad_item(item):
        return float(item["price"])

    @task(trigger_rule="all_done")
    def summarise(regions):
        return len(regions)

    batch = extract()
    summarise(renamed_field(batch["orders"]))
    number_as_text(batch["stats"], margin=5)
    empty_list(batch["readings"])
    zero_count(batch["visits"])
    skipped = PythonOperator(task_id="skipped_branch", python_callable=convert, trigger_rule="none_failed")
    choose() >> [enrich(), other_way()] >> skipped
    bad_item.expand(item=list_prices())


planted_data()

with DAG("planted_world", **MANUAL):

    @task
    def network_error(stats, ds=None):
        if is_bad(ds):
            # Its own port, on which nothing listens.
            with socket.socket() as closed:
                closed.bind(("127.0.0.1", 0))
                socket.create_connection(closed.getsockname())
        return stats["rows"]

    @task
    def count(ds=None):
        return {
            "rows": 1200 + 7 * int(ds[-2:]),
            "file": f"s3://planted/{ds}.csv",
            "at": datetime.now().isoformat(),
        }

    @task
    def killed(ds=None):
        if is_bad(ds):
            os.kill(os.getpid(), signal.SIGKILL)

    network_error(count())
    killed()
    BashOperator(
        task_id="exit_code", bash_command="[[ {{ ds }} < 2026-11-03 ]] || { echo disk is full; exit 3; }"
    )

with DAG("planted_conf", params={"batch_size": 100}, **MANUAL):

    @task
    def bad_conf(params=None):
        return len(range(0, 1000, params["batch_size"]))

    bad_conf()

with DAG("planted_parent", **MANUAL):

    @task(outlets=[ORDERS])
    def publish(outlet_events=None):
        outlet_events[ORDERS].extra = {"rows": 9007199254740993, "api_key": "made-up-secret-2"}

    publish()
    TriggerDagRunOperator(task_id="start_child", trigger_dag_id="planted_child")

child = DAG("planted_child", **MANUAL)


def read_across(ti):
    return ti.xcom_pull(dag_id="planted_data", task_ids=SOURCE, key="stats", include_prior_dates=True) is None


def read_any(ti, name):
    return ti.xcom_pull(dag_id="planted_data", task_ids=name, key="stats")


PythonOperator(task_id="read_across", python_callable=read_across, dag=child)
PythonOperator(task_id="read_any", python_callable=read_any, op_kwargs={"name": "x"}, dag=child)

with DAG("planted_listener", schedule=[ORDERS], start_date=datetime(2024, 1, 1)):
    BashOperator(task_id="listen", bash_command="true")
