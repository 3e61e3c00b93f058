from datetime import datetime, timedelta

try:
    from airflow.sdk import Param, dag, task
except ImportError:  # Airflow 2
    from airflow.decorators import dag, task
    from airflow.models.param import Param


@dag(
    description="Mapping, multiple_outputs, a branch and a retry, and the XComs that each leaves.",
    schedule=None,
    start_date=datetime(2024, 1, 1),
    tags=["xcom-example"],
    params={
        "readings": Param(
            [31, -999, 33],
            type="array",
            items={"type": "integer"},
            minItems=1,
            maxItems=20,
            description="One temperature per sensor. -999 stands for a sensor that is offline.",
        ),
        "alert_above": Param(35, type="integer", description="A higher reading takes the alert branch."),
    },
)
def fan_out():
    @task
    def list_readings(params=None):
        return params["readings"]

    @task
    def check(reading):
        """A task that returns None pushes nothing, which leaves a gap in the map indexes."""
        print(f"Checking {reading}")
        return None if reading == -999 else reading

    @task(multiple_outputs=True)
    def summarise(readings):
        """Each entry becomes an XCom of its own, beside the whole dict."""
        valid = [reading for reading in readings or [] if reading is not None]
        return {"count": len(valid), "highest": max(valid)}

    @task.branch
    def choose(highest, params=None):
        return "alert" if highest > params["alert_above"] else "all_clear"

    @task
    def alert():
        return "too hot"

    @task
    def all_clear():
        return "all clear"

    @task(retries=1, retry_delay=timedelta(seconds=1))
    def publish(count, ti=None):
        """A retry starts with none of the XComs that the failed try pushed."""
        ti.xcom_push(key="try", value=ti.try_number)
        if ti.try_number == 1:
            raise ConnectionError("The first try always fails")
        print(f"Published {count} readings")
        return count

    summary = summarise(check.expand(reading=list_readings()))
    choose(summary["highest"]) >> [alert(), all_clear()]
    publish(summary["count"])


fan_out()
