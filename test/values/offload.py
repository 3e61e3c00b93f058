"""Prints the objects that Airflow's object-storage backend writes for one value, by suffix."""

import base64
import json
import os
import sys
import tempfile
from pathlib import Path

import pyarrow
from airflow.providers.common.io.xcom import backend

VALUE = {"name": "한글", "tags": {1, 2}, "ratio": float("nan"), "password": "made-up"}

objects = {}
with tempfile.TemporaryDirectory() as base:
    os.environ["AIRFLOW__COMMON_IO__XCOM_OBJECTSTORAGE_PATH"] = f"file://{base}"
    os.environ["AIRFLOW__COMMON_IO__XCOM_OBJECTSTORAGE_THRESHOLD"] = "0"
    for compression in ["", "gzip", "bz2", "zip", "xz", "lzma"]:
        os.environ["AIRFLOW__COMMON_IO__XCOM_OBJECTSTORAGE_COMPRESSION"] = compression
        backend._get_compression.cache_clear()
        reference = backend.XComObjectStorageBackend.serialize_value(
            VALUE, key="k", task_id="t", dag_id="d", run_id="r", map_index=-1
        )
        path = Path(reference.removeprefix("file://"))
        objects[path.suffix] = path.read_bytes()

# Airflow needs an optional package for zstd. pyarrow writes the same frames.
objects[".zst"] = pyarrow.compress(objects[""], "zstd", asbytes=True)
encoded = {suffix: base64.b64encode(data).decode() for suffix, data in objects.items()}
Path(sys.argv[1]).write_text(json.dumps(encoded, indent=1) + "\n")
