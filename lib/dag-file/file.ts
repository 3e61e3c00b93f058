import "server-only";
import { LRUCache } from "lru-cache";
import type { TaskArguments } from "../airflow/arguments";
import { argumentsIn, placedXcom, xcomPlace, xcomsPlacedIn } from "../airflow/arguments";
import { MAX_CODE_LENGTH } from "../airflow/definition";
import { RETURN_KEY } from "../airflow/xcom";
import { Bindings, parametersOf } from "../python/bindings";
import { argumentsOf, parsePythonFile, type Syntax } from "../python/syntax";
import { rememberedFor } from "../remembered";
import { singleton } from "../singleton";
import type { Value } from "../values/tree";
import { isContainer, stringOf } from "../values/tree";
import type { CodePull } from "./pulls";
import { pullsInArguments, pullsInFunction } from "./pulls";
import type { MadeTask } from "./tasks";
import { tasksMadeIn } from "./tasks";

/** What a DAG's file says of one task. */
export interface TaskCode {
  /** Null for a function that is not in the file. Absent for an operator that has none. */
  callable?: {
    name: string;
    text: string;
    parameters: ReturnType<typeof parametersOf>;
    lines: [from: number, to: number];
  } | null;
  /** Absent where the place that makes the task is not certain. */
  arguments?: TaskArguments;
  /** XComs in any of its arguments. */
  xcoms: { taskId: string; key: string; field: string; isExpanded: boolean }[];
  pulls: (CodePull & { line: number })[];
  /** A function from elsewhere that it hands its context to. */
  leaves?: string;
}

/** A DAG file, parsed. */
export class DagFile {
  private readonly names: Bindings;
  private readonly made: (MadeTask & { fits: RegExp })[];
  private readonly byEnd: Map<number, MadeTask>;
  private readonly lineStarts: number[];

  constructor(
    file: Syntax,
    readonly text: string,
  ) {
    this.names = new Bindings(file);
    const fits = (pattern: string) =>
      new RegExp(`(^|\\.)${pattern.split(/\*+/, 4).map(RegExp.escape).join(".*")}(__\\d+)?$`);
    this.made = tasksMadeIn(file, this.names).map((task) => ({ ...task, fits: fits(task.pattern) }));
    this.byEnd = new Map(this.made.map((task) => [task.call.to, task]));
    this.lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  }

  private lineAt(offset: number): number {
    return this.lineStarts.findLastIndex((start) => start <= offset) + 1;
  }

  /** `f()`, `f()["key"]` and `operator.output`. */
  private xcomOf = (node: Syntax): Value | undefined => {
    const [whole, step] =
      node.kind === "MemberExpression"
        ? [this.names.resolve(node.children[0]), node.children.at(-1)]
        : [node];
    const inner = whole?.kind === "MemberExpression" ? placedXcom(this.xcomOf(whole))?.taskId : undefined;
    const task = whole?.kind === "CallExpression" ? this.byEnd.get(whole.to) : undefined;
    const key = step?.kind === "Subscript" ? stringOf(this.names.constant(step.items?.[0]?.[0])) : RETURN_KEY;
    const isXcom = inner
      ? step?.kind === "Subscript"
      : task?.isTaskFlow
        ? step?.kind !== "PropertyName"
        : step?.text === "output";
    const taskId = inner ?? task?.taskId;
    return isXcom && taskId && key !== undefined ? xcomPlace(taskId, key) : undefined;
  };

  private listed(call: Syntax | undefined): TaskArguments["given"] {
    return (argumentsOf(call) ?? []).map(({ name, value }) => ({
      name,
      value: this.names.constant(value, this.xcomOf),
    }));
  }

  private calledWith({ isTaskFlow, given, expanded }: MadeTask): TaskArguments | undefined {
    const own = { given: this.listed(given), expanded: this.listed(expanded) };
    if (own.given.some(({ name }) => name?.startsWith("*"))) return undefined;
    if (isTaskFlow) return own;
    const parts = own.given
      .filter(({ name }) => name === "op_args" || name === "op_kwargs")
      .map(({ value }) => value);
    if (expanded || parts.some((part) => !isContainer(part) || placedXcom(part))) return undefined;
    return {
      expanded: [],
      given: parts.flatMap(argumentsIn),
    };
  }

  private codeOf(task: MadeTask, isCertain: boolean): TaskCode {
    const { callable } = task;
    const inside = callable ? pullsInFunction(callable, this.names) : { pulls: [] };
    const xcomsIn = (call: Syntax | undefined) =>
      this.listed(call).flatMap(({ name, value }) =>
        xcomsPlacedIn(value).map((xcom) => ({
          ...xcom,
          isExpanded: call === task.expanded,
          field: task.isTaskFlow && name ? "op_kwargs" : (name ?? "op_args"),
        })),
      );
    return {
      callable: callable && {
        name: callable.child("VariableName")?.text ?? "lambda",
        text: callable.text,
        parameters: parametersOf(callable.child("ParamList")),
        lines: [this.lineAt(callable.from), this.lineAt(callable.to - 1)],
      },
      arguments: isCertain ? this.calledWith(task) : undefined,
      xcoms: isCertain ? [...xcomsIn(task.given), ...xcomsIn(task.expanded)] : [],
      pulls: [...inside.pulls, ...pullsInArguments(task.given, this.names)].map((pull) => ({
        ...pull,
        line: this.lineAt(pull.at),
      })),
      leaves: inside.leaves,
    };
  }

  /** Undefined when no place in the file makes the task, or several with different functions could. */
  task(dagId: string, taskId: string): TaskCode | undefined {
    const inDag = rememberedFor(this, dagId, () =>
      this.made.filter((task) => (task.dagId ?? dagId) === dagId),
    );
    const exact = inDag.filter((task) => task.taskId === taskId);
    const fitting = exact.length > 0 ? exact : inDag.filter((task) => task.fits.test(taskId));
    const sureness = (task: MadeTask) =>
      task.pattern.replaceAll("*", "").length + Number(task.dagId !== null) / 2;
    const best = Math.max(...fitting.map(sureness));
    const [first, ...others] = fitting.filter((task) => sureness(task) === best);
    if (!first || others.some(({ callable }) => callable?.from !== first.callable?.from)) return undefined;
    const isCertain = others.length === 0 && (exact.length > 0 || first.taskId === null);
    return rememberedFor(this, [first.call.to, isCertain], () => this.codeOf(first, isCertain));
  }
}

const parsed = singleton(
  "DAG files",
  () =>
    new LRUCache<string, DagFile>({
      maxSize: 8 * MAX_CODE_LENGTH,
      sizeCalculation: ({ text }) => text.length + 2000,
      ignoreFetchAbort: true,
      fetchMethod: async (text) => new DagFile(await parsePythonFile(text), text),
    }),
);

export const readDagFile = (text: string) => parsed.forceFetch(text);
