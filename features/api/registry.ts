import * as failure from "../failure/operations";
import * as fields from "../fields/operations";
import * as open from "../open/operations";
import "server-only";
import type { z } from "zod";
import type { Operation } from "@/lib/operations/operation";
import { compare } from "@/lib/text/compare";
import type { ParamChanges } from "@/lib/url";
import * as edit from "../edit/operations";
import * as grid from "../grid/operations";
import * as history from "../history/operations";
import * as logs from "../logs/operations";
import * as pull from "../pull/operations";
import * as run from "../run/operations";
import * as status from "../status/operations";
import * as storage from "../storage/operations";
import * as trigger from "../trigger/operations";
import * as value from "../value/operations";

/** Every operation, by its name. */
const OPERATIONS = {
  ...edit,
  ...failure,
  ...fields,
  ...grid,
  ...history,
  ...logs,
  ...open,
  ...pull,
  ...run,
  ...status,
  ...storage,
  ...trigger,
  ...value,
};

type Operations = typeof OPERATIONS;
type OperationName = keyof Operations;
export type InputOf<Name extends OperationName> = z.input<Operations[Name]["input"]>;
export type OutputOf<Name extends OperationName> = z.output<Operations[Name]["output"]>;

type Reads = {
  [One in Operations[OperationName] as One["route"] extends `GET ${infer Path}` ? Path : never]: One;
};

/** The browser names a read by its path, so that it needs nothing of this file but types. */
export type ApiPath = keyof Reads;
export type ApiParams<Path extends ApiPath> = {
  [Name in keyof Reads[Path]["input"]["shape"]]?: ParamChanges[string];
};
export type ApiAnswer<Path extends ApiPath> = z.output<Reads[Path]["output"]>;

/** Those with an address. A fixed path comes before one that `{id}` would match too. */
export const ROUTES = Object.entries<Operation>(OPERATIONS)
  .flatMap(([name, operation]) => {
    const [method, path] = operation.route?.split(" ") ?? [];
    return method && path ? [{ name, operation, method, path }] : [];
  })
  .sort((a, b) => compare(a.path, b.path));
