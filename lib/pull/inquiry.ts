import { isBefore } from "../airflow/version";
import type { DagDefinition } from "../flow/definition";
import type { RunRef } from "../xcom";
import { RETURN_KEY } from "../xcom";
import type { Caller, Finding, PullFacts, StoredXcom } from "./answer";
import { callText, type PullCall } from "./call";
import { resolvePull } from "./pull";
import { returned, xcomsOf } from "./returned";
import type { PullResult } from "./types";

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
      lookup: this.facts.lookup(until),
    });
  }

  /** The call with one task id replaced. */
  renamed(from: string | undefined, to: string): PullCall {
    const { taskIds } = this.call;
    return {
      taskIds: Array.isArray(taskIds) ? taskIds.map((taskId) => (taskId === from ? to : taskId)) : to,
    };
  }

  /** The first variation that really reads a value, of that task if one is named. */
  async offer(variations: PullCall[], taskId?: string): Promise<Offer> {
    for (const changes of variations) {
      const result = await this.resolve(changes);
      if (xcomsOf(result).some((xcom) => !xcom.isNone && (taskId ?? xcom.taskId) === xcom.taskId))
        return this.fix(changes, result);
    }
    return {};
  }

  fix(changes: PullCall, result: PullResult<StoredXcom>): Offer {
    return {
      fix: {
        call: callText({ ...this.call, ...changes }),
        returns: returned(result, this.call.fallback).text,
      },
    };
  }
}
