import json
import tempfile
from datetime import datetime
from pathlib import Path

try:
    from airflow.sdk import Param, dag, task
except ImportError:  # Airflow 2
    from airflow.decorators import dag, task
    from airflow.models.param import Param


def make_records(count):
    return [{"suhu": s, "lembap": 70 + s % 10} for s in range(count)]


def report(records):
    print(f"{len(records)} records, {len(json.dumps(records))} bytes")
    return records


@dag(
    description="XComs are for small data: a small list, a large one, and a path in its place.",
    schedule=None,
    start_date=datetime(2024, 1, 1),
    tags=["xcom-example"],
    params={
        "records": Param(
            10_000, type="integer", minimum=0, maximum=100_000, description="The length of the large list."
        ),
    },
)
def payload_sizes():
    @task
    def small_payload():
        return report([{"suhu": 26}, {"suhu": 27}, {"suhu": 25}])

    @task(show_return_value_in_logs=False)
    def large_payload(params=None):
        """All of this lands in Airflow's database, on every run."""
        return report(make_records(params["records"]))

    @task
    def path_only(params=None):
        """With more than one worker, write to storage that they share, such as S3."""
        with tempfile.NamedTemporaryFile(prefix="readings-", suffix=".json", delete=False) as file:
            Path(file.name).write_text(json.dumps(report(make_records(params["records"]))))
        return file.name

    small_payload()
    large_payload()
    path_only()


payload_sizes()
