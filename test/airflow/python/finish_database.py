"""Checks that Airflow ran every DAG as planned, then deletes the rows about the recording machine."""

import sys

from airflow.utils.session import create_session
from sqlalchemy import inspect, text

PRIVATE_TABLES = {"session", "connection", "log", "job"}
# Airflow 3.4 also keeps the failed first tries of the last two here.
MEANT_TO_FAIL = {"ringkas", "load", "chained_failure", "publish", "retried"}

with create_session() as session:
    if errors := session.execute(text("select filename, stacktrace from import_error")).all():
        sys.exit(f"Some DAG files did not import: {errors}")
    query = "select task_id from task_instance where state = 'failed' and dag_id not like 'planted%'"
    failed = set(session.scalars(text(query)))
    if failed - MEANT_TO_FAIL:
        sys.exit(f"These tasks failed: {failed - MEANT_TO_FAIL}")
    for table in PRIVATE_TABLES.intersection(inspect(session.connection()).get_table_names()):
        session.execute(text(f"delete from {table}"))
