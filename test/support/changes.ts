import type { ChangeResult, Draft } from "@/features/edit/models";
import type { XcomRow } from "@/lib/airflow/models";
import type { Problem } from "@/lib/problem";
import { type ParamChanges, withParams } from "@/lib/url";

type Answer = Partial<ChangeResult> & { error?: Problem };

/** Reads and changes XComs through a running product's API. */
export function changesOn(url: string) {
  const xcoms = `${url}/api/xcoms`;
  const send = async (method: string, path: string, body: object): Promise<Answer> =>
    (await fetch(xcoms + path, { method, body: JSON.stringify(body) })).json();
  async function change(method: string, id: string, body: object): Promise<Answer> {
    const draft: Draft & Answer = await (await fetch(`${xcoms}/${id}/draft`)).json();
    return draft.error ? draft : send(method, `/${id}`, { ...body, version: draft.version });
  }
  const rows = async (filter: ParamChanges): Promise<XcomRow[]> =>
    (await (await fetch(withParams(xcoms, filter))).json()).rows;
  return {
    rows,
    async row(filter: ParamChanges) {
      const [row] = await rows(filter);
      if (!row) throw new Error(`No XCom matches ${JSON.stringify(filter)}.`);
      return row;
    },
    raw: async (id: string) => (await fetch(`${xcoms}/${id}/raw?reveal=1`)).text(),
    add: (body: object) => send("POST", "", body),
    edit: (id: string, text: string) => change("PATCH", id, { text }),
    remove: (id: string) => change("DELETE", id, {}),
  };
}
