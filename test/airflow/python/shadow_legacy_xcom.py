"""Airflow 3.4: sets again an XCom that was pushed before the upgrade, so that xcom_v2 shadows xcom_v1."""

import sys

from airflow.models.xcom import XComModel

dag_id, run_id, task_id, key, value = sys.argv[1:]
XComModel.set(key, value, dag_id=dag_id, run_id=run_id, task_id=task_id, serialize=False)
