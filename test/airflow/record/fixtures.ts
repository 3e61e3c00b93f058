import { readFileSync } from "node:fs";
import { fixturePath } from "@/test/support/fixtures";

export const FIXTURE_NAMES = [
  "3.1-postgres",
  "3.4-postgres",
  "2.11-postgres",
  "3.4-sqlite",
  "2.11-sqlite",
  "3.4-mysql",
  "2.11-mysql",
  "2.7-postgres",
  "3.3-postgres",
  "3.4-upgraded-postgres",
] as const;
export type FixtureName = (typeof FIXTURE_NAMES)[number];

interface PythonValue {
  /** Null, like `repr`, for the one pickle that reading would execute. */
  type: string | null;
  /** Cut at 300 characters. */
  repr: string | null;
}

/** An XCom as Airflow's own Python reads it. */
export interface ExpectedXcom extends PythonValue {
  dagId: string;
  runId: string;
  taskId: string;
  mapIndex: number;
  key: string;
  timestamp: string;
  /** What the object-storage backend loads for this reference. */
  offloaded?: PythonValue;
  /** Airflow 3.4 only, like the two below. */
  current?: boolean;
  tryNumber?: number;
  iteration?: number | null;
}

export interface Expected {
  airflowVersion: string;
  engine: string;
  /** The base path of the references to the files in `store.tar.gz`. */
  xcomStore?: string;
  xcoms: ExpectedXcom[];
}

export const readExpected = (name: FixtureName): Expected =>
  JSON.parse(readFileSync(fixturePath(name, "expected.json"), "utf8"));

/** Of the DAGs in `planted.py` and `planted_code.py`. */
export const FAILURE_FIXTURES = ["2.11-failures-postgres", "3.4-failures-postgres"];
