-- A target as bookkeeping format 2 left it. Never regenerate this file.
CREATE TABLE IF NOT EXISTS "_cdc_pipelines" (
  pipeline_name TEXT PRIMARY KEY,
  pipeline_id TEXT NOT NULL,
  fencing_token BIGINT NOT NULL,
  resume_position TEXT NOT NULL,
  delivered_key TEXT NOT NULL,
  checkpoint_text TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS "_cdc_tables" (
  table_schema TEXT,
  table_name TEXT,
  pipeline_id TEXT NOT NULL,
  shape TEXT NOT NULL,
  shape_key TEXT NOT NULL,
  watermark_key TEXT NOT NULL,
  floor_key TEXT NOT NULL,
  witnesses TEXT NOT NULL,
  PRIMARY KEY (table_schema, table_name)
);
CREATE TABLE IF NOT EXISTS "_cdc_format" (version INTEGER PRIMARY KEY);
CREATE TABLE "docs" (
  "id" INTEGER,
  "rev" INTEGER,
  "body" TEXT,
  _cdc_position TEXT NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_incomplete BOOLEAN NOT NULL,
  _cdc_synced_at TIMESTAMPTZ_TEXT,
  PRIMARY KEY ("id")
);
CREATE TABLE "hard" (
  "id" INTEGER,
  "rev" TEXT,
  "body" TEXT,
  _cdc_position TEXT NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_incomplete BOOLEAN NOT NULL,
  _cdc_synced_at TIMESTAMPTZ_TEXT,
  PRIMARY KEY ("id")
);
CREATE TABLE "history" (
  "id" INTEGER,
  "rev" INTEGER,
  "body" TEXT,
  _cdc_position TEXT NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_version BIGINT NOT NULL,
  _cdc_slot BIGINT NOT NULL,
  _cdc_valid_from TIMESTAMPTZ_TEXT NOT NULL,
  _cdc_valid_to TIMESTAMPTZ_TEXT,
  _cdc_current BOOLEAN NOT NULL,
  _cdc_ended_by TEXT,
  _cdc_synced_at TIMESTAMPTZ_TEXT,
  PRIMARY KEY ("id", _cdc_slot)
);
CREATE TABLE "journal" (
  "id" INTEGER,
  "rev" INTEGER,
  "body" TEXT,
  _cdc_position TEXT NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_op TEXT NOT NULL,
  _cdc_hash TEXT NOT NULL,
  _cdc_commit_time TIMESTAMPTZ_TEXT,
  _cdc_absent TEXT,
  _cdc_old_key TEXT,
  _cdc_synced_at TIMESTAMPTZ_TEXT,
  PRIMARY KEY (_cdc_position, _cdc_tx_seq, _cdc_op, _cdc_hash)
);
CREATE TABLE "named" (
  "id" INTEGER,
  "rev" INTEGER,
  "body" TEXT,
  _cdc_position TEXT NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_incomplete BOOLEAN NOT NULL,
  _cdc_synced_at TIMESTAMPTZ_TEXT,
  PRIMARY KEY ("id")
);
CREATE TABLE "tally" (
  "kind" TEXT,
  "n" INTEGER,
  _cdc_position TEXT NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_hash TEXT NOT NULL,
  _cdc_row TEXT NOT NULL,
  _cdc_synced_at TIMESTAMPTZ_TEXT,
  PRIMARY KEY (_cdc_row)
);
CREATE INDEX "_cdc_hashes_b01e26d3f5a5130b" ON "tally" (_cdc_hash, _cdc_deleted, _cdc_position, _cdc_tx_seq);
INSERT INTO _cdc_format VALUES (2);
INSERT INTO _cdc_pipelines VALUES ('shop', 'format-2', 1, '00000001-0000000000000009', '00000001-0000000000000009/10', 'tailrace-checkpoint 1 99fb7ba3
{"pipeline":"shop","id":"format-2","fencingToken":1,"keptBySink":true,"source":"source","position":"00000001-0000000000000009","resumeData":{},"delivered":"00000001-0000000000000009/10","requested":[],"tables":[{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"notes":{},"schema":"shop","snapshot":"DONE","table":"docs"},{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"notes":{},"schema":"shop","snapshot":"DONE","table":"hard"},{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"notes":{},"schema":"shop","snapshot":"DONE","table":"history"},{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"notes":{},"schema":"shop","snapshot":"DONE","table":"journal"},{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":[],"notes":{},"schema":"shop","snapshot":"DONE","table":"named"},{"columns":[{"name":"kind","type":{"kind":"TEXT","name":"text"}},{"name":"n","type":{"kind":"INTEGER","name":"integer"}}],"engine":"postgresql","key":[],"notes":{},"schema":"shop","snapshot":"DONE","table":"tally"}]}
');
INSERT INTO _cdc_tables VALUES ('shop', 'docs', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"SOFT_DELETE","namedKey":false,"schema":"shop","synced":true,"table":"docs","targetTypes":{"_cdc_deleted":"BOOLEAN","_cdc_incomplete":"BOOLEAN","_cdc_position":"TEXT","_cdc_synced_at":"TEXT","_cdc_tx_seq":"INTEGER","body":"TEXT","id":"INTEGER","rev":"INTEGER"}}', '00000001-0000000000000008/0', '00000001-0000000000000009/4', '00000001-0000000000000008/1', '{"begun":"00000001-0000000000000008/1","read":"00000001-0000000000000008/3","rows":[{"key":["3"],"order":"00000001-0000000000000008/3"},{"key":["1"],"order":"00000001-0000000000000009/4"}]}');
INSERT INTO _cdc_tables VALUES ('shop', 'hard', 'format-2', '{"adopted":false,"asText":["rev"],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"HARD_DELETE","namedKey":false,"schema":"shop","synced":true,"table":"hard","targetTypes":{"_cdc_deleted":"BOOLEAN","_cdc_incomplete":"BOOLEAN","_cdc_position":"TEXT","_cdc_synced_at":"TEXT","_cdc_tx_seq":"INTEGER","body":"TEXT","id":"INTEGER","rev":"TEXT"}}', '00000001-0000000000000008/4', '00000001-0000000000000009/6', '00000001-0000000000000008/5', '{"begun":"00000001-0000000000000008/5","purged":"00000001-0000000000000009/5","read":"00000001-0000000000000008/7","rows":[{"key":["3"],"order":"00000001-0000000000000008/7"},{"key":["1"],"order":"00000001-0000000000000009/6"}]}');
INSERT INTO _cdc_tables VALUES ('shop', 'history', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"HISTORY","namedKey":false,"schema":"shop","synced":true,"table":"history","targetTypes":{"_cdc_current":"BOOLEAN","_cdc_deleted":"BOOLEAN","_cdc_ended_by":"TEXT","_cdc_position":"TEXT","_cdc_slot":"INTEGER","_cdc_synced_at":"TEXT","_cdc_tx_seq":"INTEGER","_cdc_valid_from":"TEXT","_cdc_valid_to":"TEXT","_cdc_version":"INTEGER","body":"TEXT","id":"INTEGER","rev":"INTEGER"}}', '00000001-0000000000000008/8', '00000001-0000000000000009/8', '00000001-0000000000000008/9', '{"begun":"00000001-0000000000000008/9","read":"00000001-0000000000000008/11","rows":[{"key":["3"],"order":"00000001-0000000000000008/11"},{"key":["1"],"order":"00000001-0000000000000009/8"}],"time":"2026-01-01T00:00:30Z"}');
INSERT INTO _cdc_tables VALUES ('shop', 'journal', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"APPEND","namedKey":false,"schema":"shop","synced":true,"table":"journal","targetTypes":{"_cdc_absent":"TEXT","_cdc_commit_time":"TEXT","_cdc_deleted":"BOOLEAN","_cdc_hash":"TEXT","_cdc_old_key":"TEXT","_cdc_op":"TEXT","_cdc_position":"TEXT","_cdc_synced_at":"TEXT","_cdc_tx_seq":"INTEGER","body":"TEXT","id":"INTEGER","rev":"INTEGER"}}', '00000001-0000000000000008/12', '00000001-0000000000000009/10', '00000001-0000000000000008/13', '{"begun":"00000001-0000000000000008/13","read":"00000001-0000000000000008/15","rows":[{"key":["00000001-0000000000000009","10","update","86e1b5d0cd65e7681ee285f08a12933f"],"order":"00000001-0000000000000009/10"}]}');
INSERT INTO _cdc_tables VALUES ('shop', 'named', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"SOFT_DELETE","namedKey":true,"schema":"shop","synced":true,"table":"named","targetTypes":{"_cdc_deleted":"BOOLEAN","_cdc_incomplete":"BOOLEAN","_cdc_position":"TEXT","_cdc_synced_at":"TEXT","_cdc_tx_seq":"INTEGER","body":"TEXT","id":"INTEGER","rev":"INTEGER"}}', '00000001-0000000000000008/16', '00000001-0000000000000009/1', '00000001-0000000000000008/17', '{"begun":"00000001-0000000000000008/17","read":"00000001-0000000000000008/18","rows":[{"key":["2"],"order":"00000001-0000000000000008/18"},{"key":["2"],"order":"00000001-0000000000000009/1"}]}');
INSERT INTO _cdc_tables VALUES ('shop', 'tally', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"kind","type":{"kind":"TEXT","name":"text"}},{"name":"n","type":{"kind":"INTEGER","name":"integer"}}],"engine":"postgresql","key":[],"mode":"SOFT_DELETE","namedKey":false,"schema":"shop","synced":true,"table":"tally","targetTypes":{"_cdc_deleted":"BOOLEAN","_cdc_hash":"TEXT","_cdc_position":"TEXT","_cdc_row":"TEXT","_cdc_synced_at":"TEXT","_cdc_tx_seq":"INTEGER","kind":"TEXT","n":"INTEGER"}}', '00000001-0000000000000008/19', '00000001-0000000000000009/2', '00000001-0000000000000008/20', '{"begun":"00000001-0000000000000008/20","read":"00000001-0000000000000008/22","rows":[{"key":["fae62d21bd7c34c51c2bc17d55dfb2df"],"order":"00000001-0000000000000008/22"},{"key":["fae62d21bd7c34c51c2bc17d55dfb2df"],"order":"00000001-0000000000000009/2"}]}');
INSERT INTO docs VALUES (1, 2, 'A', '00000001-0000000000000009', 4, 0, 0, '2026-01-01 00:00:30+00:00');
INSERT INTO docs VALUES (2, 1, 'b', '00000001-0000000000000009', 3, 1, 0, '2026-01-01 00:00:30+00:00');
INSERT INTO docs VALUES (3, 1, 'c', '00000001-0000000000000008', 3, 0, 0, '2026-01-01 00:00:30+00:00');
INSERT INTO hard VALUES (1, '2', 'A', '00000001-0000000000000009', 6, 0, 0, '2026-01-01 00:00:30+00:00');
INSERT INTO hard VALUES (3, '1', 'c', '00000001-0000000000000008', 7, 0, 0, '2026-01-01 00:00:30+00:00');
INSERT INTO history VALUES (1, 1, 'a', '00000001-0000000000000008', 9, 1, 1, 1, '2026-01-01 00:00:30+00:00', '2026-01-01 00:00:30+00:00', 0, 'update', '2026-01-01 00:00:30+00:00');
INSERT INTO history VALUES (2, 1, 'b', '00000001-0000000000000009', 7, 1, 1, 0, '2026-01-01 00:00:30+00:00', '2026-01-01 00:00:30+00:00', 0, 'delete', '2026-01-01 00:00:30+00:00');
INSERT INTO history VALUES (3, 1, 'c', '00000001-0000000000000008', 11, 0, 1, 0, '2026-01-01 00:00:30+00:00', NULL, 1, NULL, '2026-01-01 00:00:30+00:00');
INSERT INTO history VALUES (1, 2, 'A', '00000001-0000000000000009', 8, 0, 2, 0, '2026-01-01 00:00:30+00:00', NULL, 1, NULL, '2026-01-01 00:00:30+00:00');
INSERT INTO journal VALUES (1, 1, 'a', '00000001-0000000000000008', 13, 0, 'read', '86e1b5d0cd65e7681ee285f08a12933f', NULL, NULL, NULL, '2026-01-01 00:00:30+00:00');
INSERT INTO journal VALUES (2, 1, 'b', '00000001-0000000000000008', 14, 0, 'read', '213d185bfe1b0aced4589432b9d0e268', NULL, NULL, NULL, '2026-01-01 00:00:30+00:00');
INSERT INTO journal VALUES (3, 1, 'c', '00000001-0000000000000008', 15, 0, 'read', '33f5063429951aadccbaae3cc206c636', NULL, NULL, NULL, '2026-01-01 00:00:30+00:00');
INSERT INTO journal VALUES (NULL, NULL, NULL, '00000001-0000000000000008', 13, 1, 'sweep', '', NULL, NULL, NULL, '2026-01-01 00:00:30+00:00');
INSERT INTO journal VALUES (2, NULL, NULL, '00000001-0000000000000009', 9, 1, 'delete', '213d185bfe1b0aced4589432b9d0e268', '2026-01-01 00:00:09+00:00', '["rev","body"]', NULL, '2026-01-01 00:00:30+00:00');
INSERT INTO journal VALUES (1, 2, 'A', '00000001-0000000000000009', 10, 0, 'update', '86e1b5d0cd65e7681ee285f08a12933f', '2026-01-01 00:00:09+00:00', NULL, NULL, '2026-01-01 00:00:30+00:00');
INSERT INTO named VALUES (1, 1, 'a', '00000001-0000000000000008', 17, 0, 0, '2026-01-01 00:00:30+00:00');
INSERT INTO named VALUES (2, 1, 'b', '00000001-0000000000000009', 1, 1, 0, '2026-01-01 00:00:30+00:00');
INSERT INTO tally VALUES ('a', 1, '00000001-0000000000000008', 20, 0, '4ba9bdecd6b287135f7d4ca5a577b2b6', '00000001-0000000000000008/20', '2026-01-01 00:00:30+00:00');
INSERT INTO tally VALUES ('a', 1, '00000001-0000000000000008', 21, 0, '4ba9bdecd6b287135f7d4ca5a577b2b6', '00000001-0000000000000008/21', '2026-01-01 00:00:30+00:00');
INSERT INTO tally VALUES ('b', NULL, '00000001-0000000000000009', 2, 1, 'fae62d21bd7c34c51c2bc17d55dfb2df', '00000001-0000000000000008/22', '2026-01-01 00:00:30+00:00');
