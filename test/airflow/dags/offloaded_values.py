"""Run under the common.io XCom backend, which moves values over its threshold to a folder."""

import os

from airflow.sdk import DAG, task

RECORDS = [{"id": 9007199254740993 + index, "kota": "서울", "ratio": 1.0} for index in range(20)]

with DAG("offloaded_values", schedule=None):

    @task
    def plain(ti=None):
        ti.xcom_push(key="inline", value="small")
        return {"records": RECORDS, "password": "made-up-offloaded"}

    @task
    def compressed():
        # The backend reads the setting at its first push, and each task has its own process.
        os.environ["AIRFLOW__COMMON_IO__XCOM_OBJECTSTORAGE_COMPRESSION"] = "gzip"
        return tuple(RECORDS)

    plain()
    compressed()
