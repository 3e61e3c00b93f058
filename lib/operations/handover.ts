import "server-only";
import { AsyncLocalStorage } from "node:async_hooks";
import { singleton } from "../singleton";
import type { Context } from "./operation";

/** Next calls pages and handlers itself, so the command's server has no other way to hand them their context. */
export const handover = singleton("context", () => new AsyncLocalStorage<Context>());
