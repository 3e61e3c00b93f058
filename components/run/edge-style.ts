import type { FlowEdge } from "@/features/run/models";

/** The three kinds of edge differ in their dashes as well as in colour. */
export const EDGE_KINDS = {
  value: { name: "carries a value", colour: "text-accent", dashes: undefined },
  order: { name: "sets order; no pull is known", colour: "text-muted", dashes: "5 4" },
  race: { name: "pulls from a task that is not upstream", colour: "text-warn", dashes: "1.5 3" },
};

export const kindOf = ({ labels, ordered }: FlowEdge): keyof typeof EDGE_KINDS =>
  labels.length === 0 ? "order" : ordered ? "value" : "race";
