"""An auth manager that decides DAG by DAG, as those of AWS and Keycloak do."""

import os
from pathlib import Path

from airflow.api_fastapi.auth.managers.simple.simple_auth_manager import SimpleAuthManager

HOME = Path(os.environ["AIRFLOW_HOME"])
DENIED = {("dag_xcom", "XCOM"), ("payload_sizes", "RUN")}


class PerDagAuthManager(SimpleAuthManager):
    def is_authorized_dag(self, *, method, user, access_entity=None, details=None):
        # Keycloak's manager refuses everything once the token inside Airflow's has expired.
        if (HOME / "expired").exists():
            return False
        asked = (details and details.id, access_entity and access_entity.name)
        if all(asked):
            with (HOME / "asked.txt").open("a") as record:
                print(asked[0], file=record)
        return asked not in DENIED
