"""Runs batches of `airflow` commands, given as JSON, and lets every DAG run end after each batch.

One process does them all, because importing Airflow takes longer than most commands do.
"""

import json
import sys
import time

from airflow.cli.cli_parser import get_parser
from airflow.utils.session import create_session
from sqlalchemy import text

PATIENCE_SECONDS = 1200


def unfinished_runs():
    with create_session() as session:
        query = text("select dag_id, run_id from dag_run where state in ('queued', 'running')")
        return session.execute(query).all()


for batch in json.loads(sys.argv[1]):
    for command in batch:
        arguments = get_parser().parse_args(command)
        arguments.func(arguments)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while runs := unfinished_runs():
        if time.monotonic() > deadline:
            sys.exit(f"These runs did not end: {runs}")
        time.sleep(1)
