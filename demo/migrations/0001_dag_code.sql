CREATE TABLE "dag_code" (
	"dag_version_id" uuid PRIMARY KEY NOT NULL,
	"dag_id" varchar(250) NOT NULL,
	"fileloc" varchar(2000) NOT NULL,
	"last_updated" timestamp with time zone NOT NULL,
	"source_code" text NOT NULL
);
