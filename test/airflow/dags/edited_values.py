"""Holds a consumer back until an XCom named `go` is added, so that its input can be edited first."""

import json
import time
from datetime import datetime
from urllib.parse import quote

try:
    from airflow.sdk import DAG, task
except ImportError:  # Airflow 2
    from airflow import DAG
    from airflow.decorators import task

with DAG("edited_values", schedule=None, start_date=datetime(2024, 1, 1), params={"wait": True}) as dag:

    @task
    def produce(ti=None):
        for key in ["a/b", "what?", "hash#tag", "한글 50%"]:
            ti.xcom_push(key=quote(key), value=0)
        return {"n": 1}

    @task
    def mapped(number):
        return number

    @task
    def hold(ti=None, params=None):
        while params["wait"] and not ti.xcom_pull(task_ids="produce", key="go"):
            time.sleep(1)

    @task
    def consume(value, numbers, ti=None):
        text = ti.xcom_pull(task_ids="produce", key="added")
        return json.dumps([value, list(numbers), text], sort_keys=True)

    inputs = [produce(), mapped.expand(number=[1, 2])]
    received = consume(*inputs)
    inputs >> hold() >> received
    if hasattr(dag, "add_result"):  # Airflow 3.3
        dag.add_result(received)
