CREATE TABLE "dag_code" (
	"dag_version_id" uuid PRIMARY KEY NOT NULL,
	"dag_id" varchar(250) NOT NULL,
	"fileloc" varchar(2000) NOT NULL,
	"last_updated" timestamp with time zone NOT NULL,
	"source_code" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "asset" (
	"id" integer,
	"uri" text
);
--> statement-breakpoint
CREATE TABLE "asset_event" (
	"id" integer,
	"asset_id" integer,
	"extra" json,
	"source_dag_id" varchar(250),
	"source_run_id" varchar(250),
	"source_task_id" varchar(250),
	"timestamp" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "dagrun_asset_event" (
	"dag_run_id" integer,
	"event_id" integer
);
