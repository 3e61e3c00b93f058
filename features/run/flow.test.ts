import { expect, test } from "vitest";
import { readDefinition } from "@/db/definitions/tasks";
import { KnownSecrets } from "@/lib/secrets/known";
import { Masker } from "@/lib/secrets/masker";
import { parseJson } from "@/lib/values/json";
import { flowEdges, flowTasks } from "./graph";
import { layOut, NODE } from "./layout";
import { maskedFields } from "./masked";

const definitionOf = (dag: object) => readDefinition("d", parseJson(JSON.stringify(dag)));
const bash = (task_id: string, bash_command = "", downstream_task_ids: string[] = []) => ({
  task_id,
  bash_command,
  template_fields: ["bash_command"],
  downstream_task_ids,
});

test("a template's pull is an edge even where nothing orders the tasks", async () => {
  const definition = await definitionOf({
    tasks: [
      bash(
        "last",
        "{{ ti.xcom_pull(['first', 'aside'], key=params.k) }} {{ ti.xcom_pull('middle', dag_id='other') }}",
      ),
      bash("middle", "xcom_pull('aside')", ["last"]),
      bash("first", "", ["middle"]),
      bash("aside", "Truncated. You can change this behaviour"),
    ],
  });
  expect(flowEdges(definition)).toEqual([
    { from: "aside", to: "last", labels: ["some key"], ordered: false },
    { from: "first", to: "last", labels: ["some key"], ordered: true },
    { from: "first", to: "middle", labels: [], ordered: true },
    { from: "middle", to: "last", labels: [], ordered: true },
  ]);
  expect(flowTasks(definition, []).map(({ taskId }) => taskId)).toEqual(["aside", "first", "middle", "last"]);
  expect(definition.get("aside")?.truncated).toBe(true);
});

test("the tasks of a mapped group read what it expands over", async () => {
  const reference = { __type: "xcomref", __var: { task_id: "source", key: "ids" } };
  const group = {
    expand_input: { value: { __var: { id: reference } } },
    children: { "g.load": ["operator", "g.load"] },
  };
  const definition = await definitionOf({
    task_group: { children: { g: ["taskgroup", group] } },
    tasks: [bash("source"), bash("g.load")],
  });
  expect(flowEdges(definition)).toMatchObject([{ from: "source", to: "g.load", labels: ["expand ids"] }]);
  expect(definition.get("g.load")?.mappedGroup).toBe("g");
});

test("rendered fields hide a pulled secret that has no name beside it", () => {
  const bytes = (value: unknown) => Buffer.from(JSON.stringify(value));
  const known = new KnownSecrets();
  known.add("made-up-1");
  const fields = {
    op_args: ["made-up-1"],
    op_kwargs: "{'token': 'made-up-2'}",
    env: { API_KEY: "made-up-3", N: 1 },
  };
  expect(maskedFields({ bytes: bytes(fields) }, new Masker([], { known })).map(({ text }) => text)).toEqual([
    '["***"]',
    "{'token': '***'}",
    '{"API_KEY": "***", "N": 1}',
  ]);
});

test("lays out a chain of 500 tasks that all read the first", () => {
  const taskIds = ["constructor", ...Array.from({ length: 499 }, (_, at) => `t${at}`)];
  const edges = taskIds
    .slice(1)
    .flatMap((to, at) =>
      [...new Set([taskIds[at] ?? "", "constructor"])].map((from) => ({ from, to, label: "k" })),
    );
  const drawing = layOut({ taskIds, edges });
  expect(drawing.nodes.slice(1).every(({ x }, at) => x >= (drawing.nodes[at]?.x ?? 0) + NODE.width)).toBe(
    true,
  );
  expect(drawing.edges.filter(({ path }) => /^M[-\d.e C]+$/.test(path))).toHaveLength(997);
});
