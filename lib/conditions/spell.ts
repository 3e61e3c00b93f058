import { RETURN_KEY } from "../airflow/xcom";
import { plainText } from "../values/display";
import type { Path } from "../values/path";
import { nodesOn } from "../values/path";
import { pythonLiteral } from "../values/python";
import type { Value } from "../values/tree";
import { isContainer, isMapping, numberText } from "../values/tree";
import { lengthOf, meeting } from "./meet";
import type { FieldName } from "./parse";
import { MAX_CONDITION_LENGTH, readCondition, WHOLE_VALUE } from "./parse";

const PLAIN_NAME = /^(?!(none|null|true|false|and|or|in|is|not|len)$)[\p{L}_][\p{L}\p{N}_]*$/iu;

export function fieldText({ steps, isLength }: FieldName): string {
  const isPlain = (step?: string | number) => typeof step === "string" && PLAIN_NAME.test(step);
  const spelled = steps.map((step) => (isPlain(step) ? `.${step}` : `[${JSON.stringify(step)}]`)).join("");
  const text = isPlain(steps[0]) ? spelled.slice(1) : WHOLE_VALUE + spelled;
  return isLength ? `len(${text})` : text;
}

function literalText(value: Value): string {
  if (value === null || typeof value === "boolean") return pythonLiteral(value);
  return numberText(value) ?? JSON.stringify(plainText(value));
}

/** The condition that a node of an XCom's value is as it is: equal for a leaf, as long for a container. */
export function conditionOn(root: Value, path: Path, key: string): string | undefined {
  const nodes = nodesOn(root, path);
  const node = nodes.at(-1) ?? null;
  const steps = path.map((index, depth) => {
    const parent = nodes[depth];
    const name = isMapping(parent) ? parent.keys[index] : index;
    return typeof name === "number" ? name : plainText(name ?? null);
  });
  const whole = key !== RETURN_KEY && PLAIN_NAME.test(key) ? key : WHOLE_VALUE;
  const field = fieldText({ steps: steps.length > 0 ? steps : [whole], isLength: isContainer(node) });
  const text = `${field} ${node === null ? "is" : "=="} ${isContainer(node) ? lengthOf(node) : literalText(node)}`;
  // What cannot be spelled, such as NaN or a masked value, is not offered.
  const [comparison] = (text.length <= MAX_CONDITION_LENGTH && readCondition(text)?.flat()) || [];
  return comparison && meeting(comparison, root, key) !== undefined ? text : undefined;
}
