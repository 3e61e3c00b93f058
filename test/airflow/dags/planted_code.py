"""The recording changes the line that says so before the last run."""

from datetime import datetime

try:
    from airflow.sdk import DAG, task
except ImportError:  # Airflow 2
    from airflow import DAG
    from airflow.decorators import task

with DAG("planted_code", schedule=None, start_date=datetime(2024, 1, 1)):

    @task
    def total():
        return {"net": 100}

    @task
    def code_change(totals):
        return round(totals["net"])  # This changes.

    code_change(total())
