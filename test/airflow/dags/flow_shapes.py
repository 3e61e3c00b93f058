"""Each way in which a serialized DAG can say that one task reads another's XCom."""

from datetime import datetime

try:
    from airflow.providers.standard.operators.bash import BashOperator
    from airflow.providers.standard.operators.empty import EmptyOperator
    from airflow.sdk import DAG, TaskGroup, task
except ImportError:  # Airflow 2
    from airflow import DAG
    from airflow.decorators import task
    from airflow.operators.bash import BashOperator
    from airflow.operators.empty import EmptyOperator
    from airflow.utils.task_group import TaskGroup


def double(number):
    return number * 2


with DAG("flow_shapes", schedule=None, start_date=datetime(2024, 1, 1)):

    @task
    def numbers():
        return [1, 2]

    @task
    def letters():
        return ["a", "b"]

    @task(multiple_outputs=True)
    def settings():
        return {"region": "eu", "limit": 5}

    @task
    def echo(value, suffix=None):
        return [value, suffix]

    with TaskGroup("extract"):
        some_numbers = numbers()
        with TaskGroup("nested"):
            some_letters = letters()

    config = settings()
    mapped = echo.override(task_id="mapped").partial(suffix=config["region"])
    mapped.expand(value=some_numbers.map(double))
    echo.override(task_id="zipped").expand(value=some_numbers.zip(some_letters))
    by_keyword = echo.override(task_id="by_keyword")(value=config["limit"])

    templated = BashOperator(
        task_id="templated",
        bash_command="echo {{ ti.xcom_pull(task_ids='settings', key='region') }}"
        ' {{ task_instance.xcom_pull("extract.numbers") | length }}',
    )
    [config, some_numbers] >> templated

    BashOperator(task_id="from_f_string", bash_command=f"echo {templated.output}") << templated
    EmptyOperator(task_id="start") >> config
    by_keyword >> EmptyOperator(task_id="order_only")
