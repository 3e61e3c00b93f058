"""Logs that viewers get wrong."""

import logging
import sys
from datetime import datetime, timedelta

try:
    from airflow.providers.standard.triggers.temporal import TimeDeltaTrigger
    from airflow.sdk import DAG, BaseOperator, task
except ImportError:  # Airflow 2
    from airflow import DAG
    from airflow.decorators import task
    from airflow.models import BaseOperator
    from airflow.triggers.temporal import TimeDeltaTrigger

log = logging.getLogger("airflow.task")


class DeferOnce(BaseOperator):
    def execute(self, context):
        print("Before deferring")
        # Long enough for the scheduler to see the task stop. Otherwise it fails the resumed task.
        self.defer(trigger=TimeDeltaTrigger(timedelta(seconds=12)), method_name="resume")

    def resume(self, context, event=None):
        print("After deferring")
        return "resumed"


with DAG("awkward_logs", schedule=None, start_date=datetime(2024, 1, 1)):

    @task
    def noisy():
        print("\x1b[31mred\x1b[0m and \x1b[1;32mbold green\x1b[0m")
        print("::group::Outer")
        print("inside outer")
        print("::group::Inner")
        print("inside inner")
        print("::endgroup::")
        print("::endgroup::")
        print("before a blank line")
        print()
        print("    indented by four")
        print("안녕하세요 <b>not bold</b>")
        print("written to stderr", file=sys.stderr)
        log.info("one record\n\n  of three lines")
        log.warning("a warning")
        log.error("an error with no traceback")
        print("::group::Never closed")
        print("inside the unclosed group")

    @task
    def chained_failure():
        try:
            {}["missing"]
        except KeyError as error:
            raise RuntimeError("The outer failure") from error

    noisy()
    chained_failure()
    DeferOnce(task_id="deferring")
