from datetime import datetime

try:
    from airflow.sdk import DAG, Param, task
except ImportError:  # Airflow 2
    from airflow import DAG
    from airflow.decorators import task
    from airflow.models.param import Param


with DAG(
    "02_xcom",
    description="Passing a value as an argument, compared with pulling it by task id.",
    schedule=None,
    start_date=datetime(2024, 1, 1),
    tags=["xcom-example"],
    params={"value": Param("data-from-upstream", type="string", description="The text to pass on.")},
):

    @task
    def produce_value(params=None):
        return params["value"]

    @task
    def transform_value(value):
        return value.upper()

    @task
    def consume_via_param(value):
        """An argument carries the value and sets the order of the tasks."""
        print(f"Received as an argument: {value}")

    @task
    def consume_via_pull(ti=None):
        """A pull can reach any task, but sets no order."""
        print(f"Pulled from produce_value: {ti.xcom_pull(task_ids='produce_value')}")

    transformed = transform_value(produce_value())
    consume_via_param(transformed)
    transformed >> consume_via_pull()
