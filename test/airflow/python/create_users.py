"""Creates FAB users, each with a role of the same name.

Usage: create_users.py PASSWORD '{"name": [[action, resource], ...]}'
"""

import json
import sys

from airflow import __version__
from airflow.providers_manager import ProvidersManager

if __version__.startswith("2.7"):
    from airflow.utils.cli_app_builder import get_application_builder
else:
    from airflow.providers.fab.auth_manager.cli_commands.utils import get_application_builder

# Airflow 3.1 knows the defaults of [fab] only after this.
ProvidersManager().initialize_providers_configuration()
password, users = sys.argv[1], json.loads(sys.argv[2])
with get_application_builder() as builder:
    security = builder.sm
    for name, permissions in users.items():
        role = security.add_role(name)
        for action, resource in permissions:
            security.add_permission_to_role(role, security.create_permission(action, resource))
        if not security.add_user(name, name, "Test", f"{name}@example.com", role, password):
            sys.exit(f"Could not create {name}")
