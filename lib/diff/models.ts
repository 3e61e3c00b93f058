import { z } from "zod";

const side = z.object({
  type: z.string().nullable().describe("Null where the value is masked"),
  text: z.string().describe("One masked line"),
});
export type Side = z.output<typeof side>;

const passage = z.object({
  line: z.number().describe("Its number in the later string"),
  parts: z.array(z.object({ kind: z.enum(["same", "removed", "added"]), text: z.string() })),
});
export type Passage = z.output<typeof passage>;
export type TextPart = Passage["parts"][number];

const kind = z.enum(["added", "removed", "changed"]);

const change = z.object({
  kind,
  path: z.string().describe('As a task would index the value, such as `["rows"][3]`'),
  before: side.optional(),
  after: side.optional(),
  secret: z.literal(true).optional().describe("What differs is masked"),
  passages: z.array(passage).optional().describe("The first places where two long strings differ"),
  passageCount: z.number().optional(),
});
export type Change = z.output<typeof change>;

export const diffModel = z.object({
  changes: z.array(change).describe("The first 500"),
  counts: z.record(kind, z.number()),
  notes: z.array(z.string()).describe("What to know about how the values were compared"),
});
export type Diff = z.output<typeof diffModel>;
