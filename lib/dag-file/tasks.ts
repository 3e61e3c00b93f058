/** Finds the places where a DAG file makes tasks: operators, and calls of TaskFlow functions. */
import type { Bindings } from "../python/bindings";
import { argumentsOf, calledName, receiverOf, type Syntax } from "../python/syntax";

export interface MadeTask {
  /** Where it is made. Each id is null where it is computed or cannot be told. */
  dagId: string | null;
  taskId: string | null;
  /** Its own id without its groups, with `*` for what is computed. */
  pattern: string;
  /** The whole call. */
  call: Syntax;
  /** Null for a function that is not in this file. */
  callable?: Syntax | null;
  /** The calls that give its arguments. */
  given?: Syntax;
  expanded?: Syntax;
  isTaskFlow: boolean;
}

const EXPANDS = ["expand", "expand_kwargs"];
const REPEATS = /^(ForStatement|WhileStatement|.*ComprehensionExpression)$/;

const nameOf = (definition: Syntax) => definition.child("VariableName")?.text ?? "";

/** The decorator that has this among its dotted names, as `task` in `@dag.task` and `@task.branch`. */
const decoratorOf = (definition: Syntax | undefined, name: string) =>
  definition?.kind === "FunctionDefinition"
    ? definition.parent?.children.find(
        (part) => part.kind === "Decorator" && part.children.some(({ text }) => text === name),
      )
    : undefined;

/** `f.override(…).partial(…).expand(…)` as `f` and its steps by name. A plain call is the step `call`. */
function chainOf(call: Syntax): { root: Syntax | undefined; steps: Map<string, Syntax> } {
  const steps = new Map<string, Syntax>();
  let root: Syntax | undefined = call;
  while (root?.kind === "CallExpression") {
    const name: string = calledName(root) ?? "";
    const isStep: boolean = ["override", "partial", ...EXPANDS].includes(name) && !!receiverOf(root);
    steps.set(isStep ? name : "call", root);
    root = isStep ? receiverOf(root) : root.children[0];
  }
  return { root, steps };
}

export function tasksMadeIn(file: Syntax, names: Bindings): MadeTask[] {
  const idOr = (given: string | null | undefined, definition: Syntax) =>
    given === undefined ? nameOf(definition) : given;
  const opened = (node: Syntax | undefined, name: string) =>
    [names.resolve(node)].find((call) => call?.kind === "CallExpression" && calledName(call) === name);

  /** The ids that the `with` blocks and decorated functions around a call give it, the nearest first. */
  function idsAround(
    call: Syntax,
    className: string,
    decorator: string,
    argument: string,
  ): (string | null)[] {
    return [...call.ancestors()].flatMap((above) => {
      const decorated = decoratorOf(above, decorator);
      if (decorated) return [idOr(names.textArgument(decorated, argument, 0), above)];
      const parts =
        above.kind === "WithStatement"
          ? above.children.filter((_, at, all) => all[at - 1]?.kind !== "as")
          : [];
      return parts
        .flatMap((part) => opened(part, className) ?? [])
        .map((made) => names.textArgument(made, argument, 0) ?? null)
        .reverse();
    });
  }

  function patternOf(id: Syntax | undefined): string {
    const value = names.constant(id);
    if (typeof value === "string") return value;
    return id?.kind === "FormatString"
      ? id.text.replace(/^\w+["']+|["']+$/g, "").replace(/\{[^}]*\}/g, "*")
      : "*";
  }

  function madeBy(call: Syntax): MadeTask | undefined {
    const { root, steps } = chainOf(call);
    const [given, expanded] = [
      steps.get("call") ?? steps.get("partial"),
      steps.get("expand") ?? steps.get("expand_kwargs"),
    ];
    const definition = names.resolve(root);
    const decorator = decoratorOf(definition, "task");
    const settings = decorator ? [steps.get("override"), decorator] : [given];
    const setting = (name: string) =>
      settings.flatMap((one) => argumentsOf(one) ?? []).find((one) => one.name === name)?.value;
    const id = setting("task_id");
    if ((!given && !expanded) || (!decorator && (!id || root?.text === "self"))) return undefined;

    const pattern = id || !definition ? patternOf(id) : nameOf(definition);
    const groups = idsAround(call, "TaskGroup", "task_group", "group_id").reverse();
    const isPlain =
      !pattern.includes("*") &&
      !groups.includes(null) &&
      ![...call.ancestors()].some(({ kind }) => REPEATS.test(kind));
    const dag = opened(setting("dag") ?? decorator?.child("VariableName"), "DAG");
    const callable = decorator
      ? definition
      : setting("python_callable") && (names.resolve(setting("python_callable")) ?? null);
    return {
      dagId:
        (dag ? names.textArgument(dag, "dag_id", 0) : idsAround(call, "DAG", "dag", "dag_id")[0]) ?? null,
      taskId: isPlain ? [...groups, pattern].join(".") : null,
      pattern,
      call,
      callable: callable && (/^(FunctionDefinition|LambdaExpression)$/.test(callable.kind) ? callable : null),
      given,
      expanded,
      isTaskFlow: !!decorator,
    };
  }

  const isWhole = (call: Syntax) => {
    const outer = call.parent?.kind === "MemberExpression" ? call.parent.parent : call.parent;
    return (
      outer?.kind !== "CallExpression" || ![...chainOf(outer).steps.values()].some(({ to }) => to === call.to)
    );
  };
  const made = file
    .descendants("CallExpression")
    .filter(isWhole)
    .flatMap((call) => madeBy(call) ?? []);

  // Airflow numbers a function's later calls, in the order in which they end.
  const counts = new Map<string, number>();
  for (const task of made.toSorted((a, b) => a.call.to - b.call.to)) {
    const name = `${task.dagId} ${task.taskId}`;
    const earlier = counts.get(name) ?? 0;
    counts.set(name, earlier + 1);
    if (earlier > 0 && task.taskId && task.isTaskFlow) task.taskId += `__${earlier}`;
  }
  return made;
}
