/** What the names in a file stand for. A name that is bound more than once, or in a loop, stands for nothing known. */

import type { Value } from "../values/tree";
import { stringOf } from "../values/tree";
import { constantOf } from "./constants";
import { argumentsOf, calledName, receiverOf, type Syntax } from "./syntax";

const SCOPES = ["FunctionDefinition", "LambdaExpression", "Script"];
const BINDERS = [
  "FunctionDefinition",
  "AssignStatement",
  "UpdateStatement",
  "ForStatement",
  "WithStatement",
  "ParamList",
];
const COMPREHENSIONS = [
  "ArrayComprehensionExpression",
  "DictionaryComprehensionExpression",
  "SetComprehensionExpression",
  "ComprehensionExpression",
];

const scopesOf = (node: Syntax) => [...node.ancestors()].filter(({ kind }) => SCOPES.includes(kind));
const idOf = (scope: Syntax | undefined, name: string) => `${scope?.kind} ${scope?.from} ${name}`;
const namesIn = (parts: Syntax[]) =>
  parts.flatMap((part) => part.descendants("VariableName")).map((name) => ({ name: name.text }));

export const parametersOf = (list: Syntax | undefined) =>
  (list?.items ?? list?.children.map((child) => [child]) ?? []).map((parts) => ({
    name: parts.find(({ kind }) => kind === "VariableName")?.text ?? "",
    stars: parts[0]?.kind.startsWith("*") ? parts[0].kind : "",
  }));

function boundBy(node: Syntax): { name: string; value?: Syntax }[] {
  const { kind, children } = node;
  if (kind === "FunctionDefinition") return [{ name: node.child("VariableName")?.text ?? "", value: node }];
  if (kind === "ParamList") return parametersOf(node);
  if (kind === "UpdateStatement") return namesIn(children.slice(0, 1));
  if (kind === "WithStatement")
    return children.flatMap((part, at) =>
      children[at - 1]?.kind === "as" ? { name: part.text, value: children[at - 2] } : [],
    );
  if (kind !== "AssignStatement")
    return namesIn(
      children.slice(
        children.findIndex((part) => part.kind === "for"),
        children.findLastIndex((part) => part.kind === "in"),
      ),
    );
  const parts = children.filter((part) => part.kind !== "TypeDef");
  const [target, , value] = parts;
  // Assigning to an item changes what the name holds too.
  return parts.length === 3 && target?.kind === "VariableName"
    ? [{ name: target.text, value }]
    : namesIn(
        parts.slice(
          0,
          parts.findLastIndex((part) => part.kind === "AssignOp"),
        ),
      );
}

export class Bindings {
  private readonly bound = new Map<string, Syntax | undefined>();

  constructor(file: Syntax) {
    for (const node of file.descendants(...BINDERS, ...COMPREHENSIONS)) {
      for (const { name, value } of boundBy(node)) {
        const id = idOf(scopesOf(node)[0], name);
        this.bound.set(id, this.bound.has(id) ? undefined : value);
      }
    }
    // A list or dict that a method is called on may have changed.
    for (const call of file.descendants("CallExpression")) {
      const receiver =
        /^(append|extend|insert|add|update|pop|remove)$/.test(calledName(call) ?? "") && receiverOf(call);
      const id = receiver && this.idOfUse(receiver);
      if (id) this.bound.set(id, undefined);
    }
  }

  private idOfUse(name: Syntax): string | undefined {
    return scopesOf(name)
      .map((scope) => idOf(scope, name.text))
      .find((id) => this.bound.has(id));
  }

  /** The expression or function that a name stands for. Anything else stands for itself. */
  resolve(node: Syntax | undefined): Syntax | undefined {
    let meant = node;
    for (let steps = 0; meant?.kind === "VariableName"; steps++)
      meant = steps < 8 ? this.bound.get(this.idOfUse(meant) ?? "") : undefined;
    return meant;
  }

  /** As `constantOf`, through names. */
  constant(node: Syntax | undefined, other?: (node: Syntax) => Value | undefined): Value {
    // Lists of lists of one name could double at each step.
    let budget = 200;
    const through = (part: Syntax): Value | undefined => {
      if (part.kind !== "VariableName") return other?.(part);
      const meant = budget-- > 0 && this.resolve(part);
      return meant ? constantOf(meant, through) : undefined;
    };
    return constantOf(node, through);
  }

  /** An argument of a call or decorator, by its name or else its place, if it is text. Null where it is computed. */
  textArgument(call: Syntax, name: string, place?: number): string | null | undefined {
    const given = argumentsOf(call) ?? [];
    const argument =
      given.find((one) => one.name === name) ?? given.find((one, at) => at === place && !one.name);
    return argument && (stringOf(this.constant(argument.value)) ?? null);
  }
}
