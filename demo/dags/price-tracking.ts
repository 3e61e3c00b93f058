import { parseJson } from "@/lib/values/json";
import type { Value } from "@/lib/values/tree";
import { at, dict, multiply, PythonError, str } from "./python";
import type { DagTasks } from "./task";

const QUOTE =
  "/api/v3/simple/price?ids=bitcoin&vs_currencies=usd&include_market_cap=true" +
  "&include_24hr_vol=true&include_24hr_change=true&include_last_updated_at=true";
const SAMPLE_COINS = 20_000_000;
const SAMPLE_COINS_TRADED = 400_000;

async function fetchQuote(): Promise<Value> {
  const api = process.env.COINGECKO_URL ?? "https://api.coingecko.com";
  const response = await fetch(api + QUOTE, { signal: AbortSignal.timeout(10_000) }).catch((error: Error) => {
    throw new PythonError("URLError", `<urlopen error ${error.cause ?? error.message}>`, "urlopen(API");
  });
  if (response.ok) return parseJson(await response.text());
  throw new PythonError("HTTPError", `HTTP Error ${response.status}: ${response.statusText}`, "urlopen(API");
}

export const priceTracking: DagTasks = {
  extract_bitcoin_price: {
    run({ params, print, runDate }) {
      if (at(params, "live")) {
        print("Fetching a live quote from CoinGecko");
        return fetchQuote();
      }
      print("Using a sample quote from the parameters");
      const usd = at(params, "usd");
      const bitcoin = dict({
        usd,
        usd_market_cap: multiply(usd, SAMPLE_COINS),
        usd_24h_vol: multiply(usd, SAMPLE_COINS_TRADED),
        usd_24h_change: at(params, "change"),
        last_updated_at: Math.trunc(runDate.getTime() / 1000),
      });
      return dict({ bitcoin });
    },
  },
  process_data: {
    async run({ pull }) {
      const quote = at(await pull({ taskIds: "extract_bitcoin_price" }), "bitcoin");
      return dict({ usd: at(quote, "usd"), change: at(quote, "usd_24h_change") });
    },
  },
  saving_data: {
    async run({ print, pull }) {
      const data = await pull({ taskIds: "process_data" });
      print(`Store: ${str(at(data, "usd"))} with change ${str(at(data, "change"))}`);
    },
  },
};
