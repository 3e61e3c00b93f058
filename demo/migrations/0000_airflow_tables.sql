CREATE TABLE "dag" (
	"dag_id" varchar(250) PRIMARY KEY NOT NULL,
	"is_paused" boolean NOT NULL,
	"is_stale" boolean NOT NULL,
	"has_import_errors" boolean,
	"description" text,
	"fileloc" varchar(2000),
	"timetable_description" varchar(1000)
);
--> statement-breakpoint
CREATE TABLE "dag_run" (
	"id" serial PRIMARY KEY NOT NULL,
	"dag_id" varchar(250) NOT NULL,
	"run_id" varchar(250) NOT NULL,
	"state" varchar(50) NOT NULL,
	"run_type" varchar(50) NOT NULL,
	"triggered_by" varchar(50),
	"logical_date" timestamp with time zone,
	"run_after" timestamp with time zone NOT NULL,
	"queued_at" timestamp with time zone,
	"start_date" timestamp with time zone,
	"end_date" timestamp with time zone,
	"conf" jsonb,
	"log_template_id" integer,
	"created_dag_version_id" uuid,
	CONSTRAINT "dag_run_dag_id_run_id_key" UNIQUE("dag_id","run_id"),
	CONSTRAINT "dag_run_dag_id_logical_date_key" UNIQUE("dag_id","logical_date")
);
--> statement-breakpoint
CREATE TABLE "log_template" (
	"id" serial PRIMARY KEY NOT NULL,
	"filename" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "rendered_task_instance_fields" (
	"dag_id" varchar(250) NOT NULL,
	"run_id" varchar(250) NOT NULL,
	"task_id" varchar(250) NOT NULL,
	"map_index" integer NOT NULL,
	"rendered_fields" json NOT NULL,
	CONSTRAINT "rendered_task_instance_fields_pkey" PRIMARY KEY("dag_id","task_id","run_id","map_index")
);
--> statement-breakpoint
CREATE TABLE "serialized_dag" (
	"id" uuid PRIMARY KEY NOT NULL,
	"dag_id" varchar(250) NOT NULL,
	"data" json,
	"data_compressed" "bytea",
	"dag_hash" varchar(32) NOT NULL,
	"dag_version_id" uuid NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"last_updated" timestamp with time zone NOT NULL,
	CONSTRAINT "serialized_dag_dag_version_id_unique" UNIQUE("dag_version_id")
);
--> statement-breakpoint
CREATE TABLE "task_instance" (
	"id" uuid PRIMARY KEY NOT NULL,
	"dag_id" varchar(250) NOT NULL,
	"run_id" varchar(250) NOT NULL,
	"task_id" varchar(250) NOT NULL,
	"map_index" integer NOT NULL,
	"try_number" integer NOT NULL,
	"max_tries" integer,
	"state" varchar(20),
	"start_date" timestamp with time zone,
	"end_date" timestamp with time zone,
	"duration" double precision,
	"operator" varchar(1000),
	"dag_version_id" uuid,
	CONSTRAINT "task_instance_composite_key" UNIQUE("dag_id","task_id","run_id","map_index")
);
--> statement-breakpoint
CREATE TABLE "task_instance_history" (
	"task_instance_id" uuid PRIMARY KEY NOT NULL,
	"dag_id" varchar(250) NOT NULL,
	"run_id" varchar(250) NOT NULL,
	"task_id" varchar(250) NOT NULL,
	"map_index" integer NOT NULL,
	"try_number" integer NOT NULL,
	"max_tries" integer,
	"state" varchar(20),
	"start_date" timestamp with time zone,
	"end_date" timestamp with time zone,
	"duration" double precision,
	"operator" varchar(1000),
	"dag_version_id" uuid,
	CONSTRAINT "task_instance_history_dtrt_uq" UNIQUE("dag_id","task_id","run_id","map_index","try_number")
);
--> statement-breakpoint
CREATE TABLE "xcom" (
	"dag_run_id" integer NOT NULL,
	"dag_id" varchar(250) NOT NULL,
	"run_id" varchar(250) NOT NULL,
	"task_id" varchar(250) NOT NULL,
	"map_index" integer NOT NULL,
	"key" varchar(512) NOT NULL,
	"value" jsonb,
	"timestamp" timestamp with time zone NOT NULL,
	CONSTRAINT "xcom_pkey" PRIMARY KEY("dag_run_id","task_id","map_index","key")
);
--> statement-breakpoint
ALTER TABLE "xcom" ADD CONSTRAINT "xcom_task_instance_fkey" FOREIGN KEY ("dag_id","task_id","run_id","map_index") REFERENCES "public"."task_instance"("dag_id","task_id","run_id","map_index") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "idx_dag_run_dag_id" ON "dag_run" USING btree ("dag_id");--> statement-breakpoint
CREATE INDEX "idx_dag_run_run_after" ON "dag_run" USING btree ("run_after");--> statement-breakpoint
CREATE INDEX "ti_dag_run" ON "task_instance" USING btree ("dag_id","run_id");--> statement-breakpoint
CREATE INDEX "idx_xcom_key" ON "xcom" USING btree ("key");--> statement-breakpoint
CREATE INDEX "idx_xcom_task_instance" ON "xcom" USING btree ("dag_id","task_id","run_id","map_index");