from datetime import datetime

try:
    from airflow.sdk import DAG, Param, task
except ImportError:  # Airflow 2
    from airflow import DAG
    from airflow.decorators import task
    from airflow.models.param import Param


with DAG(
    "pull_options",
    description="Pulling by key, from several tasks, from another DAG and from earlier runs.",
    schedule=None,
    start_date=datetime(2024, 1, 1),
    tags=["xcom-example"],
    params={"brand": Param("Apple", type="string", minLength=1, description="What the senders send.")},
):

    @task
    def sender1(ti=None, params=None):
        ti.xcom_push(key="data", value={"brand": params["brand"].upper()})

    @task
    def sender2(params=None):
        return {"brand": params["brand"]}

    @task
    def pull_by_key(ti=None):
        value = ti.xcom_pull(task_ids="sender1", key="data")
        print(f"By task and key: {value}")
        return value

    @task
    def pull_by_key_alone(ti=None):
        """With no task named, Airflow 2 searches the run; Airflow 3 looks at this task only."""
        print(f"By key alone: {ti.xcom_pull(key='data')}")

    @task
    def pull_from_several(ti=None):
        values = list(ti.xcom_pull(task_ids=["sender2", "pull_by_key"]))
        print(f"From several tasks: {values}")

    @task
    def pull_from_another_dag(ti=None):
        """From 3.3, Airflow looks back only if the other DAG has a run with this run's id."""
        value = ti.xcom_pull(
            dag_id="01_xcoms",
            task_ids="push_value_to_xcom",
            key="hello",
            include_prior_dates=True,
            map_indexes=-1,
            default="nothing: first run 01_xcoms with this run id",
        )
        print(f"From 01_xcoms: {value}")

    @task
    def pull_from_earlier_runs(ti=None):
        """Naming a map index asks for one value. Airflow 3 would otherwise list every earlier one."""
        earlier = ti.xcom_pull(
            task_ids="pull_from_earlier_runs", include_prior_dates=True, map_indexes=-1, default=0
        )
        print(f"Runs before this one: {earlier}")
        return earlier + 1

    by_key = pull_by_key()
    sender1() >> [by_key, pull_by_key_alone()]
    [sender2(), by_key] >> pull_from_several()
    pull_from_another_dag()
    pull_from_earlier_runs()
