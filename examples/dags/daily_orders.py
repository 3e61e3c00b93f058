from datetime import datetime, timedelta

try:
    from airflow.sdk import Param, dag, task
except ImportError:  # Airflow 2
    from airflow.decorators import dag, task
    from airflow.models.param import Param

REGIONS = {"north": 5, "south": 3, "west": 2}


@dag(
    description="A daily load whose figures can go wrong, for the DAG page and for a failed run's suspects.",
    schedule=None,
    start_date=datetime(2024, 1, 1),
    tags=["xcom-example"],
    params={
        "incident": Param(
            "none",
            enum=["none", "short file", "stale source", "partial export", "renamed field"],
            description="What goes wrong at the source. A renamed field fails the run.",
        ),
        "price": Param(40, type="integer", minimum=1, description="What an order brings in."),
    },
)
def daily_orders():
    @task
    def extract(params=None, dag_run=None):
        """Made-up figures that follow from the run's date: noisy, and lower at weekends."""
        day = (dag_run.logical_date or dag_run.run_after).date()
        incident = params["incident"]
        rows = 48_000 + day.toordinal() ** 2 % 1009 * 7
        if day.weekday() >= 5:
            rows = rows * 6 // 10
        if incident == "short file":
            rows = 12
        monday = day - timedelta(days=day.weekday())
        name = "region_id" if incident == "renamed field" else "region"
        return {
            "rows": rows,
            "status": "partial" if incident == "partial export" else "complete",
            "updated_until": str(monday if incident == "stale source" else day),
            "totals": [{name: region, "orders": rows * share // 10} for region, share in REGIONS.items()],
        }

    @task
    def load(batch):
        loaded = 0
        for total in batch["totals"]:
            print("Loading", total["region"])
            loaded += total["orders"]
        return loaded

    @task
    def report(orders, params=None):
        return {"revenue": orders * params["price"], "price": params["price"]}

    report(load(extract()))


daily_orders()
