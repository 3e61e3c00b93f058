import json
import os
from datetime import datetime
from urllib.request import urlopen

try:
    from airflow.providers.standard.operators.python import PythonOperator
    from airflow.sdk import DAG, Param
except ImportError:  # Airflow 2
    from airflow import DAG
    from airflow.models.param import Param
    from airflow.operators.python import PythonOperator

API = os.environ.get("COINGECKO_URL", "https://api.coingecko.com")
QUOTE = (
    "/api/v3/simple/price?ids=bitcoin&vs_currencies=usd&include_market_cap=true"
    "&include_24hr_vol=true&include_24hr_change=true&include_last_updated_at=true"
)
SAMPLE_COINS = 20_000_000
SAMPLE_COINS_TRADED = 400_000


def extract_bitcoin_price(params, dag_run):
    if params["live"]:
        print("Fetching a live quote from CoinGecko")
        with urlopen(API + QUOTE, timeout=10) as response:
            return json.load(response)

    print("Using a sample quote from the parameters")
    # On Airflow 3 a run may have no logical date.
    moment = dag_run.logical_date or dag_run.run_after
    return {
        "bitcoin": {
            "usd": params["usd"],
            "usd_market_cap": params["usd"] * SAMPLE_COINS,
            "usd_24h_vol": params["usd"] * SAMPLE_COINS_TRADED,
            "usd_24h_change": params["change"],
            "last_updated_at": int(moment.timestamp()),
        }
    }


def process_data(ti):
    quote = ti.xcom_pull(task_ids="extract_bitcoin_price")["bitcoin"]
    return {"usd": quote["usd"], "change": quote["usd_24h_change"]}


def saving_data(ti):
    data = ti.xcom_pull(task_ids="process_data")
    print(f"Store: {data['usd']} with change {data['change']}")


with DAG(
    "price_tracking",
    description="Classic operators and xcom_pull: extract, process and store a sample Bitcoin quote.",
    schedule=None,
    start_date=datetime(2024, 1, 1),
    tags=["xcom-example"],
    params={
        "usd": Param(67250.5, type="number", minimum=0, description="The sample price, in US dollars."),
        "change": Param(1.25, type="number", description="The sample change over 24 hours, in percent."),
        "live": Param(False, type="boolean", description="Fetch a real quote from CoinGecko instead."),
    },
):
    (
        PythonOperator(task_id="extract_bitcoin_price", python_callable=extract_bitcoin_price)
        >> PythonOperator(task_id="process_data", python_callable=process_data)
        >> PythonOperator(task_id="saving_data", python_callable=saving_data)
    )
