"""Makes seeded xcom_pull calls and writes down what each returns. Each value names its own XCom."""

import json
import os
import random
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

try:
    from airflow.sdk import DAG, task
except ImportError:  # Airflow 2
    from airflow import DAG
    from airflow.decorators import task

CALLS_PER_RUN = 150
TASKS = ["plain", "later", "mapped", "mapped_once", "silent", "caller", "unknown"]
ARGUMENTS = {
    "taskIds": "task_ids",
    "key": "key",
    "dagId": "dag_id",
    "runId": "run_id",
    "mapIndexes": "map_indexes",
    "includePriorDates": "include_prior_dates",
}


def own_name(ti, key):
    return f"{ti.dag_id} {ti.run_id} {ti.task_id} {ti.map_index} {key}"


def push_data(ti):
    ti.xcom_push(key="data", value=own_name(ti, "data"))


def generate_call(rng):
    some_tasks = [rng.choices(TASKS, k=rng.randrange(4)) for _ in range(4)]
    some_indexes = [rng.choices([-1, 0, 1, 2, 7], k=rng.randrange(4)) for _ in range(3)]
    options = {
        "taskIds": (0.9, [None, *TASKS, "plain", "mapped", *some_tasks]),
        "key": (0.6, [*["data"] * 6, "return_value", "none", "none", "unknown", None]),
        "dagId": (0.25, ["pull_source", "pull_source", "pull_calls", None]),
        "runId": (0.1, ["first", "unknown"]),
        "mapIndexes": (0.45, [None, -1, -1, 0, 1, 2, *some_indexes]),
        "includePriorDates": (0.35, [True, True, True, False]),
    }
    return {name: rng.choice(values) for name, (chance, values) in options.items() if rng.random() < chance}


def make_call(ti, args):
    try:
        value = ti.xcom_pull(default="default", **{ARGUMENTS[name]: arg for name, arg in args.items()})
    except Exception as error:
        return {"error": type(error).__name__}
    if value is None or isinstance(value, str):
        return {"value": value}
    # Airflow 2.7's lazy sequence can be iterated but not always measured.
    return {"value": list(iter(value)), "lazy": isinstance(value, Sequence) and not isinstance(value, list)}


@task
def plain(ti=None):
    push_data(ti)
    ti.xcom_push(key="none", value=None)
    return own_name(ti, "return_value")


@task
def mapped(index, ti=None):
    push_data(ti)
    return None if index == 1 else own_name(ti, "return_value")


@task
def silent():
    pass


@task
def caller(ti=None, dag_run=None):
    if not dag_run.conf.get("call"):
        return
    push_data(ti)
    rng = random.Random(ti.run_id)
    with Path(os.environ["AIRFLOW_HOME"], "pulls.jsonl").open("a") as file:
        for args in (generate_call(rng) for _ in range(CALLS_PER_RUN)):
            print(json.dumps({"runId": ti.run_id, "args": args, **make_call(ti, args)}), file=file)


with DAG("pull_source", schedule=None, start_date=datetime(2024, 1, 1)):
    plain()

with DAG("pull_calls", schedule=None, start_date=datetime(2024, 1, 1)):
    producers = [
        mapped.expand(index=[0, 1, 2]),
        mapped.override(task_id="mapped_once").expand(index=[0]),
        silent(),
    ]
    plain() >> producers >> plain.override(task_id="later")() >> caller()
