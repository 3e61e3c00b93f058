"""Prints what a task returned in a run, as a script on Airflow's own models would. Usage: DAG RUN TASK"""

import sys

from airflow.models.xcom import XComModel
from airflow.utils.session import create_session

dag_id, run_id, task_id = sys.argv[1:]
with create_session() as session:
    query = XComModel.get_many(dag_ids=dag_id, run_id=run_id, task_ids=task_id, key="return_value")
    print(session.execute(query).one())
