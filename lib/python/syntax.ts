/** Python source as a syntax tree, by Lezer's grammar. Nothing is ever run. */

import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/python";
import { pause } from "../work/pause";

export class Syntax {
  constructor(
    private readonly node: SyntaxNode,
    private readonly source: string,
  ) {}

  /** The grammar's name for it, such as `CallExpression`, or a keyword or bracket itself. */
  get kind(): string {
    return this.node.name;
  }

  get from(): number {
    return this.node.from;
  }

  get to(): number {
    return this.node.to;
  }

  get text(): string {
    return this.source.slice(this.from, this.to);
  }

  get parent(): Syntax | undefined {
    return this.node.parent ? new Syntax(this.node.parent, this.source) : undefined;
  }

  /** Without comments. */
  get children(): Syntax[] {
    const children: Syntax[] = [];
    for (let child = this.node.firstChild; child; child = child.nextSibling)
      if (child.name !== "Comment") children.push(new Syntax(child, this.source));
    return children;
  }

  child(kind: string): Syntax | undefined {
    const found = this.node.getChild(kind);
    return found ? new Syntax(found, this.source) : undefined;
  }

  /** The nearest first. */
  *ancestors(): Generator<Syntax> {
    for (let above = this.parent; above; above = above.parent) yield above;
  }

  /** In the order of the source. */
  descendants(...kinds: string[]): Syntax[] {
    const found: Syntax[] = [];
    this.node
      .cursor()
      .iterate(({ name, node }) => void (kinds.includes(name) && found.push(new Syntax(node, this.source))));
    return found;
  }

  /** What stands between its brackets, split at its own commas. Undefined if the bracket never closes. */
  get items(): Syntax[][] | undefined {
    const [, ...rest] = this.children;
    if (!/^[)\]}]$/.test(rest.pop()?.kind ?? "")) return undefined;
    const items: Syntax[][] = [[]];
    for (const part of rest) part.kind === "," ? items.push([]) : items.at(-1)?.push(part);
    return items.at(-1)?.length ? items : items.slice(0, -1);
  }

  /** The source from the first of some nodes to the last. */
  span(parts: Syntax[]): string {
    return this.source.slice(parts[0]?.from ?? 0, parts.at(-1)?.to ?? 0);
  }
}

/** For a short text. Faults in it become nodes of their own. */
export const parsePython = (source: string) => new Syntax(parser.parse(source).topNode, source);

/** For a file, with turns for other requests in between. */
export async function parsePythonFile(source: string): Promise<Syntax> {
  const parsing = parser.startParse(source);
  for (;;) {
    const tree = parsing.advance();
    if (tree) return new Syntax(tree.topNode, source);
    await pause();
  }
}

/** Undefined unless the whole text is one expression. */
export function parseExpression(source: string): Syntax | undefined {
  const [statement, another] = parsePython(source).children;
  const [expression, more] = statement?.kind === "ExpressionStatement" && !another ? statement.children : [];
  return more || expression?.descendants("⚠").length ? undefined : expression;
}

export interface Argument {
  /** `*` or `**` where it is unpacked. Absent where it is given by place. */
  name?: string;
  /** Absent where it is not one expression. */
  value?: Syntax;
  text: string;
}

/** Of a call or a decorator. Undefined if it has no brackets, or they never close. */
export function argumentsOf(call: Syntax | undefined): Argument[] | undefined {
  const list = call?.child("ArgList");
  return list?.items?.map((parts) => {
    const [first, second] = parts;
    const [isNamed, isUnpacked] = [second?.kind === "AssignOp", first?.kind.startsWith("*")];
    const rest = parts.slice(isNamed ? 2 : isUnpacked ? 1 : 0);
    return {
      name: isNamed || isUnpacked ? first?.text : undefined,
      value: rest.length === 1 ? rest[0] : undefined,
      text: list.span(rest),
    };
  });
}

/** The last name of what is called: `xcom_pull` in `ti.xcom_pull(…)`. */
export function calledName(call: Syntax): string | undefined {
  const [callee] = call.children;
  return (callee?.kind === "VariableName" ? callee : callee?.child("PropertyName"))?.text;
}

/** `ti` in `ti.xcom_pull(…)`. */
export function receiverOf(call: Syntax): Syntax | undefined {
  const [callee] = call.children;
  return callee?.child("PropertyName") && callee.children[0];
}
