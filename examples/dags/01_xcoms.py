from datetime import datetime

try:
    from airflow.providers.standard.operators.bash import BashOperator
    from airflow.sdk import DAG, Param, task
except ImportError:  # Airflow 2
    from airflow import DAG
    from airflow.decorators import task
    from airflow.models.param import Param
    from airflow.operators.bash import BashOperator


with DAG(
    "01_xcoms",
    description="Three ways to push: call xcom_push, return a value, or push from a template.",
    schedule=None,
    start_date=datetime(2024, 1, 1),
    tags=["xcom-example"],
    params={"name": Param("world", type="string", description="Whom to greet.")},
):

    @task
    def push_value_to_xcom(ti=None, params=None):
        ti.xcom_push(key="hello", value=params["name"])

    @task
    def return_value_to_xcom(params=None):
        return f"hello {params['name']}"

    through_template = BashOperator(
        task_id="push_value_to_xcom_through_template",
        bash_command="echo pushed{{ ti.xcom_push(key='welcome', value='airflow') or '' }}",
        do_xcom_push=False,
    )

    @task
    def pull_value_from_xcom(ti=None):
        for task_id, key in [
            ("push_value_to_xcom", "hello"),
            ("return_value_to_xcom", "return_value"),
            ("push_value_to_xcom_through_template", "welcome"),
        ]:
            print(f"{task_id} pushed {key}: {ti.xcom_pull(task_ids=task_id, key=key)}")

    [push_value_to_xcom(), return_value_to_xcom(), through_template] >> pull_value_from_xcom()

    # Only the last line of a command's output becomes its XCom.
    BashOperator(task_id="bash_last_line", bash_command="echo first; echo second; echo last")
    BashOperator(task_id="bash_no_push", bash_command="echo unseen", do_xcom_push=False)
