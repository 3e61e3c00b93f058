import pLimit from "p-limit";
import type { DagSet, Scope } from "@/lib/viewer";
import type { AirflowClient } from "../client";
import { CALLS_AT_ONCE } from "../http";
import { confirmSignIn, type Grant, grantOf } from "./permissions";
import { type Recent, recent } from "./recent";

/** What Airflow has said of single DAGs for one person, where its auth manager may decide each by itself. */
export class Grants {
  private readonly byDag = new Map<string, Recent<Grant>>();

  constructor(private readonly client: AirflowClient) {}

  /** Asks about the DAGs that are needed, and adds those whose answer is still at hand. */
  async decide(scope: Scope, needed: DagSet): Promise<Scope> {
    const listed = scope.undecided;
    if (!listed) return scope;
    const wanted = needed === "all" ? undefined : new Set(needed);
    const asked = new Map<string, Grant>();
    let newRefusal = false;
    await pLimit(CALLS_AT_ONCE).map(
      listed.filter((dagId) => wanted?.has(dagId) ?? true),
      async (dagId) => {
        const answer = this.byDag.get(dagId) ?? recent(() => grantOf(this.client, dagId));
        this.byDag.set(dagId, answer);
        const isNew = !answer.peek();
        const grant = await answer();
        asked.set(dagId, grant);
        newRefusal ||= isNew && !grant.xcoms;
      },
    );
    if (newRefusal) await confirmSignIn(this.client);
    const grantOfListed = (dagId: string) => asked.get(dagId) ?? this.byDag.get(dagId)?.peek();
    const grants = listed.map((dagId) => ({ dagId, grant: grantOfListed(dagId) }));
    const those = (test: (grant?: Grant) => unknown) =>
      grants.filter(({ grant }) => test(grant)).map(({ dagId }) => dagId);
    const dags = those((grant) => grant?.runs);
    const undecided = those((grant) => !grant);
    const everyDag = scope.everyDag && dags.length + undecided.length === listed.length;
    return { dags, xcoms: those((grant) => grant?.xcoms), undecided, everyDag };
  }
}
