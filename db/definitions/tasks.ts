import type { DagDefinition, TaskDefinition } from "@/lib/airflow/definition";
import type { Reference } from "@/lib/airflow/models";
import { field, isMapping, itemsOf, stringOf, type Value } from "@/lib/values/tree";
import { pause } from "@/lib/work/pause";
import { storedArguments } from "./arguments";
import { findReferences } from "./references";

const textsOf = (value: Value | undefined) => itemsOf(value).flatMap((item) => stringOf(item) ?? []);
const bare = (value: Value | undefined) => field(value, "__var") ?? value;

interface Surroundings extends Pick<TaskDefinition, "loop" | "mappedGroup"> {
  /** What the groups around a task expand over. */
  references: Reference[];
}

const TOP_LEVEL: Surroundings = { loop: null, mappedGroup: null, references: [] };

/** With several arguments, or through `map`, `zip` or `concat`, the definition does not tell an index's item. */
function expandedOver(expansion: Value | undefined, dagId: string, name: string): Reference[] {
  const references = findReferences(expansion, { dagId, field: name, expands: true });
  const value = field(expansion, "value");
  const sources = field(value, "__type") === "xcomref" ? [value] : itemsOf(bare(value));
  const isPlain = sources.length === 1 && field(bare(sources[0]), "task_id") !== undefined;
  return isPlain ? references.map((reference) => ({ ...reference, indexed: true })) : references;
}

function* groupMembers(
  dagId: string,
  group: Value | undefined,
  around: Surroundings,
): Generator<[string, Surroundings]> {
  const children = field(group, "children");
  if (!isMapping(children)) return;
  for (const [at, name] of children.keys.entries()) {
    const [kind, child] = itemsOf(children.items[at]);
    const id = String(name);
    if (kind === "operator") yield [id, around];
    else {
      const expansion = field(child, "expand_input");
      const expanded = expandedOver(expansion, dagId, `group ${id}`);
      yield* groupMembers(dagId, child, {
        loop: field(child, "loop") ? id : around.loop,
        mappedGroup: expansion ? id : around.mappedGroup,
        references: [...around.references, ...expanded],
      });
    }
  }
}

function readTask(
  dagId: string,
  taskId: string,
  task: Value | undefined,
  around: Surroundings,
): TaskDefinition {
  const partial = bare(field(task, "partial_kwargs"));
  const setting = (name: string) => field(partial, name) ?? field(task, name);
  const templated = textsOf(field(task, "template_fields"));
  const expansion = field(task, "op_kwargs_expand_input") ?? field(task, "expand_input");
  const references = [
    ...templated.flatMap((name) => findReferences(setting(name), { dagId, field: name, expands: false })),
    ...expandedOver(expansion, dagId, "expand"),
  ];
  // Inside a mapped group, an argument's repr quotes what the whole group expands over.
  const own = references.filter(
    ({ taskId, key }) => !around.references.some((outer) => outer.taskId === taskId && outer.key === key),
  );
  return {
    taskId,
    operator:
      stringOf(field(task, "_operator_name") ?? field(task, "task_type") ?? field(task, "_task_type")) ??
      null,
    downstream: textsOf(field(task, "downstream_task_ids")),
    references: [
      ...new Map([...own, ...around.references].map((one) => [JSON.stringify(one), one])).values(),
    ],
    arguments: storedArguments(
      dagId,
      setting("op_args"),
      setting("op_kwargs"),
      field(task, "op_kwargs_expand_input"),
    ),
    truncated: templated.some((name) => stringOf(setting(name))?.startsWith("Truncated.")),
    pushesResult: setting("do_xcom_push") !== false,
    multipleOutputs: setting("multiple_outputs") === true,
    loop: around.loop,
    mappedGroup: around.mappedGroup,
  };
}

/** From the `dag` object of any Airflow from 2.7 on. It goes by the document's shape, since old rows outlive upgrades. */
export async function readDefinition(dagId: string, dag: Value): Promise<DagDefinition> {
  const members = new Map(
    groupMembers(dagId, field(dag, "task_group") ?? field(dag, "_task_group"), TOP_LEVEL),
  );
  const definition: DagDefinition = new Map();
  for (const entry of itemsOf(field(dag, "tasks"))) {
    await pause();
    const taskId = String(field(bare(entry), "task_id"));
    definition.set(taskId, readTask(dagId, taskId, bare(entry), members.get(taskId) ?? TOP_LEVEL));
  }
  return definition;
}
