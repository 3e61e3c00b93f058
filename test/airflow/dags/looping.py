"""Airflow 3.4 only: one task id and key that hold a value per iteration."""

from airflow.sdk import DAG, task, task_group

with DAG("looping", schedule=None):

    @task
    def step(*, loop=None):
        return (loop.previous or 0) + 10

    @task_group
    def refine():
        step()

    @task
    def batches():
        return [1, 2]

    @task
    def scale(number, *, loop=None):
        return number * 10**loop.index

    @task_group
    def mapped_body():
        scale.expand(number=batches())

    refine.loop(max_iterations=3)
    mapped_body.loop(max_iterations=2)
