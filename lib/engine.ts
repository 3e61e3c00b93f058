export type Engine = "postgres" | "mysql" | "sqlite";
