"""Runs files of copied inputs against the DAGs' own functions, and prints how each ended.

Usage: repeat_tasks.py FILE, which holds [[dag id, task id, the copied Python], ...]
"""

import json
import sys
from pathlib import Path

try:
    from airflow.dag_processing.dagbag import DagBag
except ImportError:  # Before Airflow 3.2
    from airflow.models.dagbag import DagBag

dags = DagBag("dags").dags
endings = {}
for dag_id, task_id, copied in json.loads(Path(sys.argv[1]).read_text()):
    task = dags[dag_id].get_task(task_id)
    function = getattr(task, "python_callable", None) or task.partial_kwargs["python_callable"]
    names = {}
    exec(copied, names)
    try:
        endings[task_id] = f"returned {function(**names['kwargs'])!r}"
    except Exception as error:
        endings[task_id] = f"{type(error).__name__}: {error}"
Path(sys.argv[1]).write_text(json.dumps(endings))
