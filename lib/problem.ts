import { z } from "zod";

// biome-ignore format: one code a line would bury the file
const ERROR_CODES = [
  "airflow_busy", "airflow_credentials", "airflow_cut_off", "airflow_failed", "airflow_not_api", "airflow_open",
  "airflow_redirect", "airflow_refused", "airflow_timeout", "airflow_unreachable", "aws_credentials", "bad_airflow_home",
  "bad_body", "bad_call", "bad_command", "bad_conf", "bad_cursor", "bad_data_dir", "bad_database_url",
  "bad_field", "bad_filter", "bad_id", "bad_json", "bad_method", "bad_name", "bad_option", "bad_parameter",
  "bad_run_id", "bad_serialized_dag", "bad_time", "bad_token", "body_too_large", "cancelled",
  "cannot_change", "cannot_listen", "cannot_mask", "cannot_write", "changed_meanwhile", "dags_test",
  "database_busy", "database_down", "database_login", "database_missing", "database_permission",
  "database_refused", "database_tls", "demo_in_use", "disk_full", "forbidden", "foreign_host",
  "foreign_origin", "form_too_large", "indirect_setting", "internal", "log_changed", "log_missing",
  "log_outside_folder", "log_too_large", "log_unreadable", "logs_forbidden", "mwaa_refused", "needs_database",
  "needs_iteration", "no_airflow_url", "no_credentials", "no_such_dag", "no_such_request", "no_such_run",
  "no_such_task", "no_such_try", "not_airflow", "not_as_sent", "not_configured", "not_found",
  "not_in_store", "not_run", "not_signed_in", "not_started", "object_damaged", "object_missing",
  "other_account", "other_airflow", "outside_store", "permissions_unknown", "proxied", "query_timeout",
  "read_only", "refused", "run_exists", "run_unlistable", "sign_in_expired", "sign_in_refused", "sign_in_required",
  "sort_too_large", "standby_conflict", "store_credentials", "store_unreachable", "store_unreadable",
  "token_command", "token_too_long", "too_many_sign_ins", "too_many_xcoms", "trigger_unconfirmed", "unavailable",
  "unfaithful_value", "unknown_layout", "unreachable", "unsupported_compression",
  "unsupported_engine", "unsupported_store", "value_changed", "value_too_costly", "value_too_large",
  "value_unreadable", "would_overwrite", "xcom_exists",
] as const;

export const problem = z.object({
  code: z.enum(ERROR_CODES),
  message: z.string().describe("The cause and the next step, with no secret and no stack"),
  parameter: z.string().optional().describe("The parameter or field that is wrong"),
});
export type Problem = z.output<typeof problem>;
export type ErrorCode = Problem["code"];
