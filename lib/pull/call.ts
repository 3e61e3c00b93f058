import type { PullCall } from "../airflow/pull-call";
import { AppError } from "../errors";
import { unescaped } from "../python/escapes";
import type { Argument } from "../python/syntax";
import { bracketed, type Literal, readLiteral } from "./literals";
import { ARGUMENT_NAMES } from "./spell";

export const MAX_CALL_LENGTH = 8000;

const POSITIONAL = ["task_ids", "dag_id", "key", "include_prior_dates"];
const OPENING = /\bxcom_pull\s*\(/g;
/** An operator's own `xcom_pull` takes the context first. */
const CONTEXT = /^(context|ctx|kwargs)$/;
const CALLERS_OWN = /^(?:(?:\w+(?:\[.\w+.\])?\.)*(dag_id|run_id|map_index)|\w+\[.(run_id).\])$/;

const isText = (value: Literal) => typeof value === "string";
const isNumber = (value: Literal) => typeof value === "number";
const oneOrMany = (is: (value: Literal) => boolean) => (value: Literal) => [value].flat().every(is);

const EXPECTED: Record<
  Exclude<keyof typeof ARGUMENT_NAMES, "fallback">,
  [fits: (value: Literal) => boolean, what: string]
> = {
  taskIds: [oneOrMany(isText), "a task id in quotes, or a list of them"],
  key: [isText, "a key in quotes"],
  dagId: [isText, "a DAG id in quotes"],
  runId: [isText, "a run id in quotes"],
  mapIndexes: [oneOrMany(isNumber), "a whole number, or a list of them"],
  includePriorDates: [(value) => typeof value === "boolean" || isNumber(value), "True or False"],
};

const refusal = (message: string) => new AppError("bad_call", message);

export interface ReadCall {
  call: PullCall;
  /** The arguments that could not be read, by Python's name, each with the reason. */
  unread: Map<string, string>;
}

type Written = ReadCall & { rest: string; dagIdByPlace: boolean };

/** From the source text of each argument. `ownIndex` stands in for `ti.map_index`. */
export function readArguments(sources: [name: string, source: string][], ownIndex?: number): ReadCall {
  const call: Record<string, Literal> = {};
  const unread = new Map<string, string>();
  const seen = new Set<string>();
  for (const [name, source] of sources) {
    const [property] = Object.entries(ARGUMENT_NAMES).find(([, known]) => known === name) ?? [];
    const own = CALLERS_OWN.exec(source)?.findLast(Boolean);
    if (seen.has(name)) unread.set(name, `${name} is given twice. The order is ${POSITIONAL.join(", ")}.`);
    else if (property === "fallback") call.fallback = source;
    else if (property && own !== name) {
      const value = own === "map_index" ? ownIndex : readLiteral(source);
      const [fits, what] = EXPECTED[property as keyof typeof EXPECTED];
      if (value === undefined || (value !== null && !fits(value)))
        unread.set(name, `${name} is ${source || "empty"}, which cannot be worked out here. Write ${what}.`);
      else call[property] = property === "includePriorDates" ? Boolean(value) : value;
    } else if (!property && name !== "session") {
      const known = Object.values(ARGUMENT_NAMES).join(", ");
      unread.set(name, `xcom_pull has no argument ${name}. It takes ${known}.`);
    }
    seen.add(name);
  }
  return { call, unread };
}

/** From the arguments as they are written, by place or by name. */
export function readGiven(given: Argument[], ownIndex?: number): Omit<Written, "rest"> {
  const own = given.filter(
    ({ name = "context", text }, at) => at > 0 || name !== "context" || !CONTEXT.test(text),
  );
  const sources = own.map(({ name, text }, at): [string, string] => [
    name ?? POSITIONAL[at] ?? `at place ${at + 1}`,
    text,
  ]);
  return { ...readArguments(sources, ownIndex), dagIdByPlace: !!own[1] && !own[1].name };
}

function readCall(afterOpening: string, ownIndex?: number): Written | undefined {
  const text = afterOpening.slice(0, MAX_CALL_LENGTH);
  // A call copied out of a string literal, or out of a repr, still has that string's escapes.
  const split = bracketed(/^[^'")]*\\['"n]/.test(text) ? unescaped(text) : text);
  return split && { ...readGiven(split.given, ownIndex), rest: split.rest };
}

/** In Jinja, `.name` is a subscript too. */
function readSubscripts(after: string, inJinja: boolean): Pick<PullCall, "subscripts" | "tail"> {
  const subscripts: (string | number)[] = [];
  let rest = after;
  for (;;) {
    const [dotted, name = ""] = (inJinja && /^\.(\w+)\b(?!\s*\()/.exec(rest)) || [];
    const bracket = /^[ \t]*\[/.exec(rest)?.[0];
    const inner = bracket ? bracketed(rest.slice(bracket.length), "[") : undefined;
    const literal = dotted
      ? (readLiteral(name) ?? name)
      : inner?.given.length === 1 && readLiteral(inner.given[0]?.text ?? "");
    if (typeof literal !== "string" && typeof literal !== "number") break;
    subscripts.push(literal);
    rest = inner?.rest ?? rest.slice(dotted?.length);
  }
  const [tail] = /^(?:[ \t]*\[|\.\w|\s*\|\s*\w)[^\n}]{0,60}/.exec(rest) ?? [];
  return { ...(subscripts.length > 0 && { subscripts }), ...(tail && { tail: tail.trim() }) };
}

const openings = (text: string) =>
  [...text.matchAll(OPENING)].map((match) => text.slice(match.index + match[0].length));

/** Every whole call in a template. */
export const findPullCalls = (text: string): ReadCall[] =>
  openings(text)
    .flatMap((rest) => readCall(rest) ?? [])
    .map(({ call, unread }) => ({ call, unread }));

export function wholeCall({ call, unread }: ReadCall): PullCall {
  if (unread.size > 0) throw refusal([...unread.values()].join(" "));
  return call;
}

/** One call in Python or Jinja, with any text around it. */
export function parsePullCall(text: string, ownIndex?: number): PullCall {
  if (text.length > MAX_CALL_LENGTH) throw refusal("That is over 8,000 characters. Paste only the call.");
  const [first, ...others] = openings(text);
  if (first === undefined) throw refusal("There is no xcom_pull(…) in that text. Paste the whole call.");
  if (others.length > 0) throw refusal(`That text holds ${others.length + 1} calls. Paste one at a time.`);
  const read = readCall(first, ownIndex);
  if (!read) throw refusal("The call does not end: a closing bracket or quote is missing.");
  const byPlace = read.dagIdByPlace && typeof read.call.dagId === "string";
  return {
    ...wholeCall(read),
    ...readSubscripts(read.rest, /\{[{%]/.test(text)),
    ...(byPlace && { dagIdByPlace: true }),
  };
}
