import "server-only";
import pLimit from "p-limit";
import { z } from "zod";
import { idParameter, revealParameter } from "@/lib/operations/input";
import { controlOf, operation } from "@/lib/operations/operation";
import { singleton } from "@/lib/singleton";
import { add, draftOf, editOrDelete } from "./change";
import { addBody, blankDraftModel, changeModel, deleteBody, draftModel, editBody } from "./models";

/** One at a time, so that of two edits made here from the same version the second is refused. */
const inTurn = singleton("xcom changes", () => pLimit(1));

export const blankDraft = operation({
  route: "GET /api/xcoms/draft",
  summary: "Whether XComs can be added",
  needs: "control",
  input: z.object({ dag: idParameter.optional() }),
  output: blankDraftModel,
  async run(context, { dag }) {
    const writer = controlOf(context).xcoms;
    const refusal = (await writer.refusals()).write ?? (dag ? await writer.forbids("add", dag) : null);
    return { refusal, hasLoops: (await context.source.about()).hasLoops };
  },
});

export const xcomDraft = operation({
  route: "GET /api/xcoms/{id}/draft",
  summary: "The version and text to base a change on",
  needs: "control",
  input: z.object({ id: z.string(), reveal: revealParameter }),
  output: draftModel,
  run: (context, { id, reveal }) => draftOf(context, id, reveal),
});

export const addXcom = operation({
  route: "POST /api/xcoms",
  summary: "Add an XCom through Airflow",
  needs: "control",
  input: addBody,
  output: changeModel,
  run: (context, change) => inTurn(add, context, change),
});

export const editXcom = operation({
  route: "PATCH /api/xcoms/{id}",
  summary: "Change an XCom through Airflow",
  needs: "control",
  input: editBody,
  output: changeModel,
  run: (context, change) => inTurn(editOrDelete, context, change),
});

export const deleteXcom = operation({
  route: "DELETE /api/xcoms/{id}",
  summary: "Delete an XCom through Airflow",
  needs: "control",
  input: deleteBody,
  output: changeModel,
  run: (context, change) => inTurn(editOrDelete, context, change),
});
