from datetime import datetime

try:
    from airflow.sdk import Param, dag, task
except ImportError:  # Airflow 2
    from airflow.decorators import dag, task
    from airflow.models.param import Param


@dag(
    description="TaskFlow: a return value becomes the next task's argument.",
    schedule=None,
    start_date=datetime(2024, 1, 1),
    tags=["xcom-example"],
    params={
        "readings": Param(
            [26, 27, 25, 28, 27],
            type="array",
            items={"type": "number"},
            description="Temperatures from the sensor. An empty list makes the summary fail.",
        ),
    },
)
def dag_xcom():
    @task
    def baca_sensor(params=None):
        """Read the sensor. Airflow stores the result under the key return_value."""
        data = params["readings"]
        print(f"Data yang diteruskan: {data}")
        return data

    @task
    def ringkas(data):
        """Summarise. Airflow pulls the XCom and passes it in as `data`."""
        ringkasan = {
            "jumlah_data": len(data),
            "rata_rata": sum(data) / len(data),
            "maksimum": max(data),
        }
        print(f"Ringkasan: {ringkasan}")
        return ringkasan

    ringkas(baca_sensor())


dag_xcom()
