"""Writes every XCom, as Airflow itself deserializes it, to the JSON file named by the argument."""

import json
import sys
from datetime import timezone
from importlib import import_module
from pathlib import Path

import airflow
from airflow.models import xcom
from airflow.utils.session import create_session
from sqlalchemy import select

VERSION = tuple(int(part) for part in airflow.__version__.split(".")[:2])
REPR_LENGTH = 300
STORE = (Path(airflow.settings.AIRFLOW_HOME) / "xcom-store").as_uri()


def summary(value):
    return {"type": type(value).__name__, "repr": repr(value)[:REPR_LENGTH]}


def read_value(row):
    if row.key == "names_a_call":
        return {"type": None, "repr": None}  # Reading it would make the call.
    if VERSION < (3, 0):
        return summary(xcom.XCom.deserialize_value(row))

    serde = import_module("airflow.sdk.serde" if VERSION >= (3, 2) else "airflow.serialization.serde")
    value = serde.deserialize(row.value)
    if isinstance(value, str) and value.startswith(STORE):
        backend = import_module("airflow.providers.common.io.xcom.backend").XComObjectStorageBackend
        return {**summary(value), "offloaded": summary(backend.deserialize_value(row))}
    return summary(value)


def read_attempt(row, session):
    from airflow.models.dynamic_region import DynamicRegion, load_region_ancestry, loop_position
    from airflow.models.taskinstance import TaskInstance

    query = select(TaskInstance).where(TaskInstance.id == row.task_instance_id)
    attempt = session.scalars(query.execution_options(include_all_attempts=True)).one()
    result = {"current": bool(attempt.working_set), "tryNumber": attempt.try_number, "iteration": None}
    region = session.get(DynamicRegion, attempt.region_id)
    if region is None:
        return result

    is_mapped = region.node_id == attempt.task_id
    loop = session.get(DynamicRegion, region.parent_region_id) if region.parent_region_id else region
    if not is_mapped or loop is not region:
        regions = load_region_ancestry([region.id], dag_id=row.dag_id, run_id=row.run_id, session=session)
        result["iteration"] = loop_position(regions, region.id, attempt.region_index, loop.node_id)[1]
    return {**result, "mapIndex": attempt.region_index if is_mapped else -1}


def read_row(row, session):
    return {
        "dagId": row.dag_id,
        "runId": row.run_id,
        "taskId": row.task_id,
        "mapIndex": row.map_index,
        "key": row.key,
        "timestamp": row.timestamp.astimezone(timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
        **read_value(row),
        **(read_attempt(row, session) if VERSION >= (3, 4) else {}),
    }


with create_session() as session:
    table = (xcom.XCom if VERSION < (3, 0) else xcom.XComModel).__table__
    rows = session.execute(select(table).execution_options(include_all_attempts=True)).all()
    xcoms = [read_row(row, session) for row in rows]

xcoms.sort(
    key=lambda row: [row[name] for name in ("dagId", "runId", "taskId", "mapIndex", "key", "timestamp")]
)
Path(sys.argv[1]).write_text(json.dumps(xcoms))
