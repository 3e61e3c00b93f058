import pLimit from "p-limit";
import { z } from "zod";
import { isBefore } from "@/lib/airflow/version";
import { isAppError } from "@/lib/errors";
import { parseJsonText } from "@/lib/values/json";
import type { Value } from "@/lib/values/tree";
import { field, isMapping, isSequence, itemsOf } from "@/lib/values/tree";
import type { Viewer } from "@/lib/viewer";
import { includes } from "@/lib/viewer";
import type { AirflowClient, ApiRequest } from "../client";
import { CALLS_AT_ONCE, notTheApi, textBody } from "../http";

/** Airflow shortens a page to its own maximum, which is this by default. */
export const PAGE_SIZE = 100;

export interface Page<T> {
  items: T[];
  total: number;
}

/** One of Airflow's lists, which are read by offset. */
export interface Listing<T> {
  page(offset: number, limit: number): Promise<Page<T>>;
  nameOf(item: T): string;
}

/** An object of an answer. Its members stay exact values, so a conf keeps every digit. */
export const entry = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess((value) => {
    const object = value as Value;
    return isMapping(object)
      ? Object.fromEntries(object.keys.map((key, at) => [key, object.items[at]]))
      : value;
  }, z.object(shape));

export const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => itemsOf(value as Value), z.array(item));

export const exact = z.custom<Value | undefined>().optional();

/** In UTC with microseconds, whatever offset and precision Airflow chose. */
export const instant = z.iso.datetime({ offset: true }).transform((text) => {
  const fraction = /\.(\d+)/.exec(text)?.[1] ?? "";
  return `${new Date(text).toISOString().slice(0, 19)}.${fraction.padEnd(6, "0")}Z`;
});

export const orNull = <T extends z.ZodType>(schema: T) =>
  schema.nullish().transform((value) => value ?? null);

/** Whether Airflow could have a DAG, run or task of this name. Others are not sent: `~` would mean "any". */
export const isAddressable = (name: string) => !["", ".", "..", "~"].includes(name) && !name.includes("/");

/** Text that Airflow's patterns can only match too often, never too seldom. */
export const asPattern = (parts: string[]) =>
  parts.length > 0 && parts.every((part) => /^[\w.:+-]+$/.test(part)) ? parts.join("|") : undefined;

/** The calls that one request of one viewer makes. */
export class Calls {
  /** A request with many calls queues them here, so that others' calls get their turn in between. */
  readonly inTurn = pLimit(CALLS_AT_ONCE);

  constructor(
    readonly client: AirflowClient,
    readonly viewer: Viewer,
    readonly sensitiveNames: string[],
    private readonly signal?: AbortSignal,
  ) {}

  /** Whether Airflow is this release or a later one. */
  async since(release: string): Promise<boolean> {
    return !isBefore((await this.client.api()).version, release);
  }

  /** A DAG that the viewer may not read looks like one that does not exist. */
  async mayRead(part: "dags" | "xcoms", dagId: string): Promise<boolean> {
    return isAddressable(dagId) && includes((await this.viewer.scope([dagId]))[part], dagId);
  }

  /** Undefined where Airflow has no such thing. */
  async open(request: ApiRequest): Promise<Response | undefined> {
    // Throws once the viewer has signed out.
    await this.viewer.scope([]);
    const mayBeMissing = request.path[1] !== "~";
    return this.client
      .request(() => ({ ...request, isRead: true, mayBeMissing, signal: this.signal }))
      .catch((error) =>
        mayBeMissing && isAppError(error) && error.status === 404 ? undefined : Promise.reject(error),
      );
  }

  get<T>(schema: z.ZodType<T>, request: ApiRequest): Promise<T | undefined> {
    return this.inTurn(async () => {
      const response = await this.open(request);
      if (!response) return undefined;
      const { data } = schema.safeParse(parseJsonText(await textBody(response)));
      if (data === undefined) throw notTheApi(response.url);
      return data;
    });
  }

  /** `member` is the one that holds the items. */
  async page<T>(member: string, item: z.ZodType<T>, request: ApiRequest): Promise<Page<T> | undefined> {
    const schema = z.preprocess(
      (body) => {
        const items = field(body as Value, member);
        return { items: isSequence(items) && items.items, total: field(body as Value, "total_entries") };
      },
      z.object({ items: z.array(item), total: z.number() }),
    );
    return this.get(schema, request);
  }
}

export const NO_ITEMS: Page<never> = { items: [], total: 0 };
