"""Importable by name from every Airflow process that the harness starts."""

from dataclasses import dataclass


def hostname():
    return "localhost"


@dataclass
class Reading:
    sensor: str
    celsius: float
