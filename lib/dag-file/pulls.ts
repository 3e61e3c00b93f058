import type { ReadCall } from "../pull/call";
import { readGiven } from "../pull/call";
import { asLiteral } from "../pull/literals";
import { pullsInTemplate } from "../pull/references";
import { literalText } from "../pull/spell";
import type { Bindings } from "../python/bindings";
import { argumentsOf, calledName, type Syntax } from "../python/syntax";
import type { Value } from "../values/tree";
import { itemsOf } from "../values/tree";

export interface CodePull extends ReadCall {
  via: "code" | "template";
  /** The function that makes the call, or the argument that holds the template. */
  field: string;
  /** An offset in the file. */
  at: number;
}

const CONTEXT = /^(ti|task_instance|context|(context|kwargs)\[.(ti|task_instance).\])$/;
const HARMLESS =
  /^(print|str|repr|len|type|dict|list|isinstance|getattr|info|debug|warning|error|pprint|xcom_push|xcom_pull)$/;

/** The calls of `xcom_pull` in a function and in those of the file that it calls. `leaves` names code that is not in it. */
export function pullsInFunction(callable: Syntax, names: Bindings): { pulls: CodePull[]; leaves?: string } {
  const [reached, pulls] = [new Map([[callable.from, callable]]), [] as CodePull[]];
  let leaves: string | undefined;
  for (const within of reached.values()) {
    for (const call of within.descendants("CallExpression")) {
      const [name = "", given = []] = [calledName(call), argumentsOf(call)];
      const called = names.resolve(call.children[0]);
      if (name === "xcom_pull") {
        const spelled = given.map((argument) => {
          const literal = asLiteral(names.constant(argument.value));
          return literal === undefined ? argument : { ...argument, text: literalText(literal) };
        });
        pulls.push({
          ...readGiven(spelled),
          via: "code",
          field: within.child("VariableName")?.text ?? "lambda",
          at: call.from,
        });
      } else if (called?.kind === "FunctionDefinition") reached.set(called.from, called);
      else if (!HARMLESS.test(name) && given.some(({ text }) => CONTEXT.test(text))) leaves ??= name;
    }
  }
  return { pulls: [...new Map(pulls.map((pull) => [pull.at, pull])).values()], leaves };
}

/** In the text that an operator or a TaskFlow function is given. */
export function pullsInArguments(call: Syntax | undefined, names: Bindings): CodePull[] {
  const textsIn = (value: Value): string[] =>
    typeof value === "string" ? [value] : itemsOf(value).flatMap(textsIn);
  return (argumentsOf(call) ?? []).flatMap(({ name = "op_args", value }) =>
    textsIn(names.constant(value))
      .flatMap(pullsInTemplate)
      .map((read) => ({ ...read, via: "template", field: name, at: value?.from ?? 0 })),
  );
}
