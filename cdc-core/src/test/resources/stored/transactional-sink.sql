-- H2's dump of a TransactionalSink's table of format 1. Never regenerate this file.
CREATE TABLE "PUBLIC"."_CDC_PROGRESS"(
    "PIPELINE_NAME" CHARACTER VARYING(63) NOT NULL,
    "FORMAT_VERSION" INTEGER NOT NULL,
    "OWNER_ID" CHARACTER VARYING(100) NOT NULL,
    "LEASE_MILLIS" BIGINT NOT NULL,
    "BEAT" BIGINT NOT NULL,
    "FENCING_TOKEN" BIGINT NOT NULL,
    "CHECKPOINT_TEXT" CHARACTER VARYING NOT NULL
);
ALTER TABLE "PUBLIC"."_CDC_PROGRESS" ADD CONSTRAINT "PUBLIC"."CONSTRAINT_F" PRIMARY KEY("PIPELINE_NAME");
INSERT INTO "PUBLIC"."_CDC_PROGRESS" VALUES('shop', 1, 'id-1', 0, 2, 7, U&'tailrace-checkpoint 1 7d09cdcf\000a{"pipeline":"shop","id":"id-1","fencingToken":7,"keptBySink":true,"source":"a source","position":"00000002-0000000000000002","resumeData":{"timeline":"3"},"delivered":"00000002-0000000000000002/9","requested":[{"schema":"shop","table":"t0"}],"tables":[{"columns":[{"name":"id","type":{"kind":"BIGINT","name":"bigint"}},{"name":"mail","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"notes":{"oid":"0"},"rules":{"fingerprint":"f00d","masked":["mail"],"retyped":["mail"]},"schema":"shop","snapshot":"PENDING","table":"t0"},{"columns":[{"name":"id","type":{"kind":"BIGINT","name":"bigint"}},{"name":"mail","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"notes":{"oid":"1"},"schema":"shop","snapshot":"DETACHED","table":"t1"}],"exclusions":["shop.t0.secret"],"snapshots":{"only":false,"paused":true,"scans":[{"schema":"shop","table":"t0","begun":"00000002-0000000000000001/1","order":"by id","after":"41","scanned":false,"owed":["7"],"rows":2,"estimatedRows":900}],"skipping":true}}\000a');
