"""Airflow 2 finds a DAG's code by a hash of its path, and a recording's paths are rewritten."""

from airflow.models.dagcode import DagCode
from airflow.utils.session import create_session

with create_session() as session:
    for code in session.query(DagCode).all():
        code.fileloc_hash = DagCode.dag_fileloc_hash(code.fileloc)
