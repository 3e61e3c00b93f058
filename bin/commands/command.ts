import { switchParameter } from "@/lib/operations/input";
import type { OptionTable } from "../options";
import type { Setup } from "../settings";

interface Invocation {
  setup: Setup;
  /** After the command's name. */
  words: string[];
  /** Its own options, named as the API's parameters are. */
  given: Record<string, string[] | undefined>;
}

export interface Command {
  /** The least and the most words that it takes. */
  words: [number, number];
  options?: OptionTable;
  about?: string;
  example: string;
  /** Resolves to the exit code, unless that is 0. */
  run(invocation: Invocation): Promise<number | undefined>;
}

export const JSON_OPTION = { json: ["", "Print the API's answer as JSON"] } as const;

export const isOn = (switched: string[] | undefined) => switchParameter.parse(switched?.at(-1));
