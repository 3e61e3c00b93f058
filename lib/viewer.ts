import { AppError } from "./errors";

export type DagSet = "all" | readonly string[];

export interface Scope {
  /** The DAGs whose runs and tasks may be read. */
  dags: DagSet;
  /** Those of them whose XComs may be read too. */
  xcoms: DagSet;
  /** DAGs that Airflow lists to this person, but has not been asked about lately. They are in neither set. */
  undecided?: readonly string[];
  /** Whether Airflow lets them read every DAG. */
  everyDag: boolean;
}

export const includes = (set: DagSet, dagId: string) => set === "all" || set.includes(dagId);

/** Whom the current request is for. Its answers are asked for at each read, so that a long download is cut off too. */
export interface Viewer {
  name?: string;
  signedOut?: true;

  /** None of `needed` is undecided in the answer. Where Airflow decides DAG by DAG, each costs calls. */
  scope(needed: DagSet): Promise<Scope>;
  mayReadLogs(dagId: string): Promise<boolean>;
}

const seeing = (dags: DagSet): Viewer => ({
  scope: async () => ({ dags, xcoms: dags, everyDag: dags === "all" }),
  mayReadLogs: async () => dags === "all",
});

/** Whoever started the command, and so holds the database's password. */
export const OPERATOR = seeing("all");
/** May learn that the database answers, and nothing that is in it. */
export const NOBODY = seeing([]);

export const notSignedIn = () =>
  new AppError(
    "not_signed_in",
    "You are not signed in, or your session has ended. Reload the page to sign in; a script sends an Authorization header.",
    401,
  );

/** All that they ask for fails, with this cause. */
export function refusedViewer(cause: () => AppError, name?: string): Viewer {
  const fail = () => Promise.reject(cause());
  return { name, scope: fail, mayReadLogs: fail };
}

export type Credentials = { username: string; password: string } | { token: string };

export interface Session {
  name: string;
  credentials: Credentials;
}

export const SIGNED_OUT: Viewer = { ...refusedViewer(notSignedIn), signedOut: true };
