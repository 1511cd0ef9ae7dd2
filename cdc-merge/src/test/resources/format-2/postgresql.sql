-- A target as bookkeeping format 2 left it. Never regenerate this file.
CREATE SCHEMA IF NOT EXISTS "_cdc_tailrace";
CREATE TABLE IF NOT EXISTS "_cdc_tailrace"."_cdc_pipelines" (
  pipeline_name TEXT COLLATE "C" PRIMARY KEY,
  pipeline_id TEXT COLLATE "C" NOT NULL,
  fencing_token BIGINT NOT NULL,
  resume_position TEXT COLLATE "C" NOT NULL,
  delivered_key TEXT COLLATE "C" NOT NULL,
  checkpoint_text TEXT COLLATE "C" NOT NULL
);
CREATE TABLE IF NOT EXISTS "_cdc_tailrace"."_cdc_tables" (
  table_schema TEXT COLLATE "C",
  table_name TEXT COLLATE "C",
  pipeline_id TEXT COLLATE "C" NOT NULL,
  shape TEXT COLLATE "C" NOT NULL,
  shape_key TEXT COLLATE "C" NOT NULL,
  watermark_key TEXT COLLATE "C" NOT NULL,
  floor_key TEXT COLLATE "C" NOT NULL,
  witnesses TEXT COLLATE "C" NOT NULL,
  PRIMARY KEY (table_schema, table_name)
);
CREATE TABLE IF NOT EXISTS "_cdc_tailrace"."_cdc_format" (version INTEGER PRIMARY KEY);
CREATE SCHEMA IF NOT EXISTS "shop";
CREATE TABLE "shop"."docs" (
  "id" integer,
  "rev" integer,
  "body" text,
  _cdc_position TEXT COLLATE "C" NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_incomplete BOOLEAN NOT NULL,
  _cdc_synced_at timestamptz,
  PRIMARY KEY ("id")
);
CREATE TABLE "shop"."hard" (
  "id" integer,
  "rev" text,
  "body" text,
  _cdc_position TEXT COLLATE "C" NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_incomplete BOOLEAN NOT NULL,
  _cdc_synced_at timestamptz,
  PRIMARY KEY ("id")
);
CREATE TABLE "shop"."history" (
  "id" integer,
  "rev" integer,
  "body" text,
  _cdc_position TEXT COLLATE "C" NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_version BIGINT NOT NULL,
  _cdc_slot BIGINT NOT NULL,
  _cdc_valid_from timestamptz NOT NULL,
  _cdc_valid_to timestamptz,
  _cdc_current BOOLEAN NOT NULL,
  _cdc_ended_by TEXT COLLATE "C",
  _cdc_synced_at timestamptz,
  PRIMARY KEY ("id", _cdc_slot)
);
CREATE TABLE "shop"."journal" (
  "id" integer,
  "rev" integer,
  "body" text,
  _cdc_position TEXT COLLATE "C" NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_op TEXT COLLATE "C" NOT NULL,
  _cdc_hash TEXT COLLATE "C" NOT NULL,
  _cdc_commit_time timestamptz,
  _cdc_absent TEXT COLLATE "C",
  _cdc_old_key TEXT COLLATE "C",
  _cdc_synced_at timestamptz,
  PRIMARY KEY (_cdc_position, _cdc_tx_seq, _cdc_op, _cdc_hash)
);
CREATE TABLE "shop"."named" (
  "id" integer,
  "rev" integer,
  "body" text,
  _cdc_position TEXT COLLATE "C" NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_incomplete BOOLEAN NOT NULL,
  _cdc_synced_at timestamptz,
  PRIMARY KEY ("id")
);
CREATE TABLE "shop"."tally" (
  "kind" text,
  "n" integer,
  _cdc_position TEXT COLLATE "C" NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_hash TEXT COLLATE "C" NOT NULL,
  _cdc_row TEXT COLLATE "C" NOT NULL,
  _cdc_synced_at timestamptz,
  PRIMARY KEY (_cdc_row)
);
CREATE INDEX ON "shop"."tally" (_cdc_hash, _cdc_deleted, _cdc_position, _cdc_tx_seq);
INSERT INTO _cdc_tailrace._cdc_format VALUES (2);
INSERT INTO _cdc_tailrace._cdc_pipelines VALUES ('shop', 'format-2', 1, '00000001-0000000000000009', '00000001-0000000000000009/10', 'tailrace-checkpoint 1 99fb7ba3
{"pipeline":"shop","id":"format-2","fencingToken":1,"keptBySink":true,"source":"source","position":"00000001-0000000000000009","resumeData":{},"delivered":"00000001-0000000000000009/10","requested":[],"tables":[{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"notes":{},"schema":"shop","snapshot":"DONE","table":"docs"},{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"notes":{},"schema":"shop","snapshot":"DONE","table":"hard"},{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"notes":{},"schema":"shop","snapshot":"DONE","table":"history"},{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"notes":{},"schema":"shop","snapshot":"DONE","table":"journal"},{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":[],"notes":{},"schema":"shop","snapshot":"DONE","table":"named"},{"columns":[{"name":"kind","type":{"kind":"TEXT","name":"text"}},{"name":"n","type":{"kind":"INTEGER","name":"integer"}}],"engine":"postgresql","key":[],"notes":{},"schema":"shop","snapshot":"DONE","table":"tally"}]}
');
INSERT INTO _cdc_tailrace._cdc_tables VALUES ('shop', 'docs', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"SOFT_DELETE","namedKey":false,"schema":"shop","synced":true,"table":"docs","targetTypes":{"_cdc_deleted":"boolean","_cdc_incomplete":"boolean","_cdc_position":"text","_cdc_synced_at":"timestamp with time zone","_cdc_tx_seq":"bigint","body":"text","id":"integer","rev":"integer"}}', '00000001-0000000000000008/0', '00000001-0000000000000009/4', '00000001-0000000000000008/1', '{"begun":"00000001-0000000000000008/1","read":"00000001-0000000000000008/3","rows":[{"key":["3"],"order":"00000001-0000000000000008/3"},{"key":["1"],"order":"00000001-0000000000000009/4"}]}');
INSERT INTO _cdc_tailrace._cdc_tables VALUES ('shop', 'hard', 'format-2', '{"adopted":false,"asText":["rev"],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"HARD_DELETE","namedKey":false,"schema":"shop","synced":true,"table":"hard","targetTypes":{"_cdc_deleted":"boolean","_cdc_incomplete":"boolean","_cdc_position":"text","_cdc_synced_at":"timestamp with time zone","_cdc_tx_seq":"bigint","body":"text","id":"integer","rev":"text"}}', '00000001-0000000000000008/4', '00000001-0000000000000009/6', '00000001-0000000000000008/5', '{"begun":"00000001-0000000000000008/5","purged":"00000001-0000000000000009/5","read":"00000001-0000000000000008/7","rows":[{"key":["3"],"order":"00000001-0000000000000008/7"},{"key":["1"],"order":"00000001-0000000000000009/6"}]}');
INSERT INTO _cdc_tailrace._cdc_tables VALUES ('shop', 'history', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"HISTORY","namedKey":false,"schema":"shop","synced":true,"table":"history","targetTypes":{"_cdc_current":"boolean","_cdc_deleted":"boolean","_cdc_ended_by":"text","_cdc_position":"text","_cdc_slot":"bigint","_cdc_synced_at":"timestamp with time zone","_cdc_tx_seq":"bigint","_cdc_valid_from":"timestamp with time zone","_cdc_valid_to":"timestamp with time zone","_cdc_version":"bigint","body":"text","id":"integer","rev":"integer"}}', '00000001-0000000000000008/8', '00000001-0000000000000009/8', '00000001-0000000000000008/9', '{"begun":"00000001-0000000000000008/9","read":"00000001-0000000000000008/11","rows":[{"key":["3"],"order":"00000001-0000000000000008/11"},{"key":["1"],"order":"00000001-0000000000000009/8"}],"time":"2026-01-01T00:00:30Z"}');
INSERT INTO _cdc_tailrace._cdc_tables VALUES ('shop', 'journal', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"APPEND","namedKey":false,"schema":"shop","synced":true,"table":"journal","targetTypes":{"_cdc_absent":"text","_cdc_commit_time":"timestamp with time zone","_cdc_deleted":"boolean","_cdc_hash":"text","_cdc_old_key":"text","_cdc_op":"text","_cdc_position":"text","_cdc_synced_at":"timestamp with time zone","_cdc_tx_seq":"bigint","body":"text","id":"integer","rev":"integer"}}', '00000001-0000000000000008/12', '00000001-0000000000000009/10', '00000001-0000000000000008/13', '{"begun":"00000001-0000000000000008/13","read":"00000001-0000000000000008/15","rows":[{"key":["00000001-0000000000000009","10","update","86e1b5d0cd65e7681ee285f08a12933f"],"order":"00000001-0000000000000009/10"}]}');
INSERT INTO _cdc_tailrace._cdc_tables VALUES ('shop', 'named', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"SOFT_DELETE","namedKey":true,"schema":"shop","synced":true,"table":"named","targetTypes":{"_cdc_deleted":"boolean","_cdc_incomplete":"boolean","_cdc_position":"text","_cdc_synced_at":"timestamp with time zone","_cdc_tx_seq":"bigint","body":"text","id":"integer","rev":"integer"}}', '00000001-0000000000000008/16', '00000001-0000000000000009/1', '00000001-0000000000000008/17', '{"begun":"00000001-0000000000000008/17","read":"00000001-0000000000000008/18","rows":[{"key":["2"],"order":"00000001-0000000000000008/18"},{"key":["2"],"order":"00000001-0000000000000009/1"}]}');
INSERT INTO _cdc_tailrace._cdc_tables VALUES ('shop', 'tally', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"kind","type":{"kind":"TEXT","name":"text"}},{"name":"n","type":{"kind":"INTEGER","name":"integer"}}],"engine":"postgresql","key":[],"mode":"SOFT_DELETE","namedKey":false,"schema":"shop","synced":true,"table":"tally","targetTypes":{"_cdc_deleted":"boolean","_cdc_hash":"text","_cdc_position":"text","_cdc_row":"text","_cdc_synced_at":"timestamp with time zone","_cdc_tx_seq":"bigint","kind":"text","n":"integer"}}', '00000001-0000000000000008/19', '00000001-0000000000000009/2', '00000001-0000000000000008/20', '{"begun":"00000001-0000000000000008/20","read":"00000001-0000000000000008/22","rows":[{"key":["fae62d21bd7c34c51c2bc17d55dfb2df"],"order":"00000001-0000000000000008/22"},{"key":["fae62d21bd7c34c51c2bc17d55dfb2df"],"order":"00000001-0000000000000009/2"}]}');
INSERT INTO shop.docs VALUES (3, 1, 'c', '00000001-0000000000000008', 3, false, false, '2026-01-01 00:00:30+00');
INSERT INTO shop.docs VALUES (2, 1, 'b', '00000001-0000000000000009', 3, true, false, '2026-01-01 00:00:30+00');
INSERT INTO shop.docs VALUES (1, 2, 'A', '00000001-0000000000000009', 4, false, false, '2026-01-01 00:00:30+00');
INSERT INTO shop.hard VALUES (3, '1', 'c', '00000001-0000000000000008', 7, false, false, '2026-01-01 00:00:30+00');
INSERT INTO shop.hard VALUES (1, '2', 'A', '00000001-0000000000000009', 6, false, false, '2026-01-01 00:00:30+00');
INSERT INTO shop.history VALUES (3, 1, 'c', '00000001-0000000000000008', 11, false, 1, 0, '2026-01-01 00:00:30+00', NULL, true, NULL, '2026-01-01 00:00:30+00');
INSERT INTO shop.history VALUES (1, 1, 'a', '00000001-0000000000000008', 9, true, 1, 1, '2026-01-01 00:00:30+00', '2026-01-01 00:00:30+00', false, 'update', '2026-01-01 00:00:30+00');
INSERT INTO shop.history VALUES (2, 1, 'b', '00000001-0000000000000009', 7, true, 1, 0, '2026-01-01 00:00:30+00', '2026-01-01 00:00:30+00', false, 'delete', '2026-01-01 00:00:30+00');
INSERT INTO shop.history VALUES (1, 2, 'A', '00000001-0000000000000009', 8, false, 2, 0, '2026-01-01 00:00:30+00', NULL, true, NULL, '2026-01-01 00:00:30+00');
INSERT INTO shop.journal VALUES (1, 1, 'a', '00000001-0000000000000008', 13, false, 'read', '86e1b5d0cd65e7681ee285f08a12933f', NULL, NULL, NULL, '2026-01-01 00:00:30+00');
INSERT INTO shop.journal VALUES (2, 1, 'b', '00000001-0000000000000008', 14, false, 'read', '213d185bfe1b0aced4589432b9d0e268', NULL, NULL, NULL, '2026-01-01 00:00:30+00');
INSERT INTO shop.journal VALUES (3, 1, 'c', '00000001-0000000000000008', 15, false, 'read', '33f5063429951aadccbaae3cc206c636', NULL, NULL, NULL, '2026-01-01 00:00:30+00');
INSERT INTO shop.journal VALUES (NULL, NULL, NULL, '00000001-0000000000000008', 13, true, 'sweep', '', NULL, NULL, NULL, '2026-01-01 00:00:30+00');
INSERT INTO shop.journal VALUES (2, NULL, NULL, '00000001-0000000000000009', 9, true, 'delete', '213d185bfe1b0aced4589432b9d0e268', '2026-01-01 00:00:09+00', '["rev","body"]', NULL, '2026-01-01 00:00:30+00');
INSERT INTO shop.journal VALUES (1, 2, 'A', '00000001-0000000000000009', 10, false, 'update', '86e1b5d0cd65e7681ee285f08a12933f', '2026-01-01 00:00:09+00', NULL, NULL, '2026-01-01 00:00:30+00');
INSERT INTO shop.named VALUES (1, 1, 'a', '00000001-0000000000000008', 17, false, false, '2026-01-01 00:00:30+00');
INSERT INTO shop.named VALUES (2, 1, 'b', '00000001-0000000000000009', 1, true, false, '2026-01-01 00:00:30+00');
INSERT INTO shop.tally VALUES ('a', 1, '00000001-0000000000000008', 20, false, '4ba9bdecd6b287135f7d4ca5a577b2b6', '00000001-0000000000000008/20', '2026-01-01 00:00:30+00');
INSERT INTO shop.tally VALUES ('a', 1, '00000001-0000000000000008', 21, false, '4ba9bdecd6b287135f7d4ca5a577b2b6', '00000001-0000000000000008/21', '2026-01-01 00:00:30+00');
INSERT INTO shop.tally VALUES ('b', NULL, '00000001-0000000000000009', 2, true, 'fae62d21bd7c34c51c2bc17d55dfb2df', '00000001-0000000000000008/22', '2026-01-01 00:00:30+00');
