import { findXcom, xcomJson } from "@/features/value/operations";
import type { Chunks } from "@/lib/values/stream";
import type { Command } from "./command";
import { isOn } from "./command";
import { connected } from "./connection";
import { emit, harmless, isTerminal, paint, say } from "./terminal";

const TOKEN = /"(?:[^"\\]|\\.)*"(:)?|[^\s"{}[\],]+/g;
const MAX_COLOURED_BYTES = 200_000;

const coloured = (json: string) =>
  harmless(json).replace(TOKEN, (token, isKey) =>
    paint(isKey ? "blue" : token.startsWith('"') ? "green" : "yellow", token),
  );

export const command: Command = {
  words: [2, 3],
  about: "KEY is return_value unless it is given.",
  example: "xcom-browser get daily_orders extract --path /rows",
  options: {
    run: ["ID", "Without it, the last run that has the value"],
    map: ["INDEX", "The index of a mapped task"],
    iteration: ["NUMBER", "The iteration of a loop"],
    path: ["POINTER", "Only a part of the value, such as /rows/0"],
    reveal: ["", "Leave secrets unmasked"],
    json: ["", "One line without colours, as in a pipe"],
  },
  run: ({ setup, words: [dag, task, key], given: { path, reveal, json, ...place } }) =>
    connected(setup, async (ask) => {
      const row = await ask(findXcom, { dag, task, key, ...place });
      const isPretty = isTerminal && !isOn(json) && row.bytes <= MAX_COLOURED_BYTES;
      const { body } = await ask(xcomJson, { id: row.id, path, reveal, indent: Number(isPretty) });
      if (isTerminal && !place.run) await say(`From run ${row.runId}`);
      if (row.asText) await say("Airflow 2's API may have turned a part of this value into text.");
      if (isPretty) return emit(`${coloured(await new Response(body).text())}\n`);
      const decoder = new TextDecoder();
      for await (const chunk of body as unknown as Chunks)
        await emit(harmless(decoder.decode(chunk, { stream: true })));
      return emit("\n");
    }),
};
