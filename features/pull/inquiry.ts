import type { DagDefinition } from "@/lib/airflow/definition";
import { isUpstream } from "@/lib/airflow/definition";
import type { PullCall } from "@/lib/airflow/pull-call";
import { isBefore } from "@/lib/airflow/version";
import type { RunRef } from "@/lib/airflow/xcom";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import { resolvePull } from "@/lib/pull/pull";
import { callText } from "@/lib/pull/spell";
import type { PullResult } from "@/lib/pull/types";
import type { Caller, PullFacts, StoredXcom } from "./answer";
import type { Finding, Returned } from "./models";
import { returned, xcomsOf } from "./returned";
import { applySubscripts } from "./subscripts";

export type Offer = Pick<Finding, "fix">;

/** One call by one task, and the means to try variations of it. */
export class Inquiry {
  /** The run that the call looks in. */
  readonly target: RunRef;
  readonly onAirflow2: boolean;
  /** Undefined for any key. */
  readonly key: string | undefined;

  constructor(
    readonly version: string,
    readonly caller: Caller,
    readonly call: PullCall,
    readonly facts: PullFacts,
    /** Of the caller's DAG. */
    readonly definition: DagDefinition,
    /** The caller's keys that Airflow pushes once its code has ended. */
    readonly lateKeys: string[],
  ) {
    this.target = { dagId: call.dagId ?? caller.dagId, runId: call.runId ?? caller.runId };
    this.onAirflow2 = isBefore(version, "3");
    this.key = call.key === undefined ? RETURN_KEY : call.key || undefined;
  }

  inOwnRun = ({ dagId, runId }: RunRef) => dagId === this.caller.dagId && runId === this.caller.runId;

  loopOf = (taskId: string) => this.definition.get(taskId)?.loop;

  /** The iteration in which the call reads a task, if it reads only one. */
  iterationFor(taskId: string): number | null {
    return this.loopOf(taskId) === this.loopOf(this.caller.taskId) ? this.caller.iteration : null;
  }

  resolve(changes: PullCall = {}, until?: string): Promise<PullResult<StoredXcom>> {
    const { version, caller, loopOf } = this;
    return resolvePull({
      version,
      caller,
      loopOf,
      args: { ...this.call, ...changes },
      lookup: this.facts.lookup(until, this.lateKeys),
    });
  }

  /** The call with one task id replaced. */
  renamed(from: string | undefined, to: string): PullCall {
    const { taskIds } = this.call;
    return {
      taskIds: Array.isArray(taskIds) ? taskIds.map((taskId) => (taskId === from ? to : taskId)) : to,
    };
  }

  /** With the call's subscripts applied. `problem` says why they raise, or could not be applied. */
  async returned(result: PullResult<StoredXcom>): Promise<Returned & { problem?: string }> {
    const { subscripts, fallback = "None" } = this.call;
    const whole = returned(result, fallback);
    if (!subscripts || result.shape === "error") return whole;
    const part = await applySubscripts(result, subscripts, fallback, this.facts);
    if ("unknown" in part) return { ...whole, problem: `The subscript is not applied, as ${part.unknown}.` };
    const scalar = { ...whole, lazy: false, cut: false };
    if ("text" in part) return { ...scalar, shape: "scalar", text: part.text };
    return {
      ...scalar,
      shape: "error",
      text: part.raises,
      problem: `The call returns ${whole.text}, so the subscript fails.`,
    };
  }

  /**
   * Whether the caller, put into the DAG with this call, would have got that XCom and meant it. A value of another
   * run is old or future data, unless the call already asks for such runs or the task is another DAG's.
   */
  private couldRead(xcom: StoredXcom): boolean {
    const { caller, call, definition } = this;
    if (call.runId && xcom.runId !== call.runId) return false;
    const wasThere = caller.startDate === null || xcom.timestamp <= caller.startDate;
    if (!this.inOwnRun(xcom))
      return wasThere && (xcom.dagId !== caller.dagId || !!call.includePriorDates || !!call.runId);
    return definition.has(caller.taskId) ? isUpstream(definition, xcom.taskId, caller.taskId) : wasThere;
  }

  /** The first variation that really reads a value, of that task if one is named. */
  async offer(variations: PullCall[], taskId?: string): Promise<Offer> {
    for (const changes of variations) {
      const result = await this.resolve(changes);
      if (!xcomsOf(result).some((xcom) => !xcom.isNone && (taskId ?? xcom.taskId) === xcom.taskId)) continue;
      const offer = await this.fix(changes, result);
      if (offer.fix) return offer;
    }
    return {};
  }

  async fix(changes: PullCall, result: PullResult<StoredXcom>): Promise<Offer> {
    if (!xcomsOf(result).every((xcom) => this.couldRead(xcom))) return {};
    const { shape, text } = await this.returned(result);
    return shape === "error" ? {} : { fix: { call: callText({ ...this.call, ...changes }), returns: text } };
  }
}
