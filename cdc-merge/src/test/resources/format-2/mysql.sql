-- A target as bookkeeping format 2 left it. Never regenerate this file.
CREATE TABLE IF NOT EXISTS `shop`.`_cdc_pipelines` (
  pipeline_name varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin PRIMARY KEY,
  pipeline_id longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  fencing_token BIGINT NOT NULL,
  resume_position longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  delivered_key longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  checkpoint_text longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;
CREATE TABLE IF NOT EXISTS `shop`.`_cdc_tables` (
  table_schema varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin,
  table_name varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin,
  pipeline_id longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  shape longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  shape_key longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  watermark_key longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  floor_key longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  witnesses longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  PRIMARY KEY (table_schema, table_name)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;
CREATE TABLE IF NOT EXISTS `shop`.`_cdc_format` (version INTEGER PRIMARY KEY) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;
CREATE TABLE `shop`.`docs` (
  `id` int,
  `rev` int,
  `body` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin,
  _cdc_position varchar(165) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_incomplete BOOLEAN NOT NULL,
  _cdc_synced_at datetime(6),
  PRIMARY KEY (`id`)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC COMMENT = 'Kept by Tailrace; owner 43b51542cd8492f2';
CREATE TABLE `shop`.`hard` (
  `id` int,
  `rev` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin,
  `body` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin,
  _cdc_position varchar(165) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_incomplete BOOLEAN NOT NULL,
  _cdc_synced_at datetime(6),
  PRIMARY KEY (`id`)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC COMMENT = 'Kept by Tailrace; owner 40fde9284072fd12';
CREATE TABLE `shop`.`history` (
  `id` int,
  `rev` int,
  `body` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin,
  _cdc_position varchar(165) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_version BIGINT NOT NULL,
  _cdc_slot BIGINT NOT NULL,
  _cdc_valid_from datetime(6) NOT NULL,
  _cdc_valid_to datetime(6),
  _cdc_current BOOLEAN NOT NULL,
  _cdc_ended_by varchar(165) CHARACTER SET ascii COLLATE ascii_bin,
  _cdc_synced_at datetime(6),
  PRIMARY KEY (`id`, _cdc_slot)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC COMMENT = 'Kept by Tailrace; owner a135f2ab80b54e80';
CREATE TABLE `shop`.`journal` (
  `id` int,
  `rev` int,
  `body` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin,
  _cdc_position varchar(165) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_op varchar(165) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  _cdc_hash varchar(165) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  _cdc_commit_time datetime(6),
  _cdc_absent longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin,
  _cdc_old_key longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin,
  _cdc_synced_at datetime(6),
  PRIMARY KEY (_cdc_position, _cdc_tx_seq, _cdc_op, _cdc_hash)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC COMMENT = 'Kept by Tailrace; owner 0133db105ff48fbb';
CREATE TABLE `shop`.`named` (
  `id` int,
  `rev` int,
  `body` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin,
  _cdc_position varchar(165) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_incomplete BOOLEAN NOT NULL,
  _cdc_synced_at datetime(6),
  PRIMARY KEY (`id`)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC COMMENT = 'Kept by Tailrace; owner 5b4c5d1a40b36148';
CREATE TABLE `shop`.`tally` (
  `kind` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin,
  `n` int,
  _cdc_position varchar(165) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  _cdc_tx_seq BIGINT NOT NULL,
  _cdc_deleted BOOLEAN NOT NULL,
  _cdc_hash varchar(165) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  _cdc_row varchar(165) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  _cdc_synced_at datetime(6),
  PRIMARY KEY (_cdc_row),
  KEY _cdc_by_hash (_cdc_hash, _cdc_deleted)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC COMMENT = 'Kept by Tailrace; owner e5492202e81ee13f';
INSERT INTO shop._cdc_format VALUES (2);
INSERT INTO shop._cdc_pipelines VALUES ('shop', 'format-2', 1, '00000001-0000000000000009', '00000001-0000000000000009/10', 'tailrace-checkpoint 1 99fb7ba3
{"pipeline":"shop","id":"format-2","fencingToken":1,"keptBySink":true,"source":"source","position":"00000001-0000000000000009","resumeData":{},"delivered":"00000001-0000000000000009/10","requested":[],"tables":[{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"notes":{},"schema":"shop","snapshot":"DONE","table":"docs"},{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"notes":{},"schema":"shop","snapshot":"DONE","table":"hard"},{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"notes":{},"schema":"shop","snapshot":"DONE","table":"history"},{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"notes":{},"schema":"shop","snapshot":"DONE","table":"journal"},{"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":[],"notes":{},"schema":"shop","snapshot":"DONE","table":"named"},{"columns":[{"name":"kind","type":{"kind":"TEXT","name":"text"}},{"name":"n","type":{"kind":"INTEGER","name":"integer"}}],"engine":"postgresql","key":[],"notes":{},"schema":"shop","snapshot":"DONE","table":"tally"}]}
');
INSERT INTO shop._cdc_tables VALUES ('shop', 'docs', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"SOFT_DELETE","namedKey":false,"schema":"shop","synced":true,"table":"docs","targetTypes":{"_cdc_deleted":"tinyint(1)","_cdc_incomplete":"tinyint(1)","_cdc_position":"varchar(165) ascii_bin","_cdc_synced_at":"datetime(6)","_cdc_tx_seq":"bigint","body":"longtext utf8mb4_0900_bin","id":"int","rev":"int"}}', '00000001-0000000000000008/0', '00000001-0000000000000009/4', '00000001-0000000000000008/1', '{"begun":"00000001-0000000000000008/1","read":"00000001-0000000000000008/3","rows":[{"key":["3"],"order":"00000001-0000000000000008/3"},{"key":["1"],"order":"00000001-0000000000000009/4"}]}');
INSERT INTO shop._cdc_tables VALUES ('shop', 'hard', 'format-2', '{"adopted":false,"asText":["rev"],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"HARD_DELETE","namedKey":false,"schema":"shop","synced":true,"table":"hard","targetTypes":{"_cdc_deleted":"tinyint(1)","_cdc_incomplete":"tinyint(1)","_cdc_position":"varchar(165) ascii_bin","_cdc_synced_at":"datetime(6)","_cdc_tx_seq":"bigint","body":"longtext utf8mb4_0900_bin","id":"int","rev":"longtext utf8mb4_0900_bin"}}', '00000001-0000000000000008/4', '00000001-0000000000000009/6', '00000001-0000000000000008/5', '{"begun":"00000001-0000000000000008/5","purged":"00000001-0000000000000009/5","read":"00000001-0000000000000008/7","rows":[{"key":["3"],"order":"00000001-0000000000000008/7"},{"key":["1"],"order":"00000001-0000000000000009/6"}]}');
INSERT INTO shop._cdc_tables VALUES ('shop', 'history', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"HISTORY","namedKey":false,"schema":"shop","synced":true,"table":"history","targetTypes":{"_cdc_current":"tinyint(1)","_cdc_deleted":"tinyint(1)","_cdc_ended_by":"varchar(165) ascii_bin","_cdc_position":"varchar(165) ascii_bin","_cdc_slot":"bigint","_cdc_synced_at":"datetime(6)","_cdc_tx_seq":"bigint","_cdc_valid_from":"datetime(6)","_cdc_valid_to":"datetime(6)","_cdc_version":"bigint","body":"longtext utf8mb4_0900_bin","id":"int","rev":"int"}}', '00000001-0000000000000008/8', '00000001-0000000000000009/8', '00000001-0000000000000008/9', '{"begun":"00000001-0000000000000008/9","read":"00000001-0000000000000008/11","rows":[{"key":["3"],"order":"00000001-0000000000000008/11"},{"key":["1"],"order":"00000001-0000000000000009/8"}],"time":"2026-01-01T00:00:30Z"}');
INSERT INTO shop._cdc_tables VALUES ('shop', 'journal', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"APPEND","namedKey":false,"schema":"shop","synced":true,"table":"journal","targetTypes":{"_cdc_absent":"longtext utf8mb4_0900_bin","_cdc_commit_time":"datetime(6)","_cdc_deleted":"tinyint(1)","_cdc_hash":"varchar(165) ascii_bin","_cdc_old_key":"longtext utf8mb4_0900_bin","_cdc_op":"varchar(165) ascii_bin","_cdc_position":"varchar(165) ascii_bin","_cdc_synced_at":"datetime(6)","_cdc_tx_seq":"bigint","body":"longtext utf8mb4_0900_bin","id":"int","rev":"int"}}', '00000001-0000000000000008/12', '00000001-0000000000000009/10', '00000001-0000000000000008/13', '{"begun":"00000001-0000000000000008/13","read":"00000001-0000000000000008/15","rows":[{"key":["00000001-0000000000000009","10","update","86e1b5d0cd65e7681ee285f08a12933f"],"order":"00000001-0000000000000009/10"}]}');
INSERT INTO shop._cdc_tables VALUES ('shop', 'named', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"rev","type":{"kind":"INTEGER","name":"integer"}},{"name":"body","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"mode":"SOFT_DELETE","namedKey":true,"schema":"shop","synced":true,"table":"named","targetTypes":{"_cdc_deleted":"tinyint(1)","_cdc_incomplete":"tinyint(1)","_cdc_position":"varchar(165) ascii_bin","_cdc_synced_at":"datetime(6)","_cdc_tx_seq":"bigint","body":"longtext utf8mb4_0900_bin","id":"int","rev":"int"}}', '00000001-0000000000000008/16', '00000001-0000000000000009/1', '00000001-0000000000000008/17', '{"begun":"00000001-0000000000000008/17","read":"00000001-0000000000000008/18","rows":[{"key":["2"],"order":"00000001-0000000000000008/18"},{"key":["2"],"order":"00000001-0000000000000009/1"}]}');
INSERT INTO shop._cdc_tables VALUES ('shop', 'tally', 'format-2', '{"adopted":false,"asText":[],"columns":[{"name":"kind","type":{"kind":"TEXT","name":"text"}},{"name":"n","type":{"kind":"INTEGER","name":"integer"}}],"engine":"postgresql","key":[],"mode":"SOFT_DELETE","namedKey":false,"schema":"shop","synced":true,"table":"tally","targetTypes":{"_cdc_deleted":"tinyint(1)","_cdc_hash":"varchar(165) ascii_bin","_cdc_position":"varchar(165) ascii_bin","_cdc_row":"varchar(165) ascii_bin","_cdc_synced_at":"datetime(6)","_cdc_tx_seq":"bigint","kind":"longtext utf8mb4_0900_bin","n":"int"}}', '00000001-0000000000000008/19', '00000001-0000000000000009/2', '00000001-0000000000000008/20', '{"begun":"00000001-0000000000000008/20","read":"00000001-0000000000000008/22","rows":[{"key":["fae62d21bd7c34c51c2bc17d55dfb2df"],"order":"00000001-0000000000000008/22"},{"key":["fae62d21bd7c34c51c2bc17d55dfb2df"],"order":"00000001-0000000000000009/2"}]}');
INSERT INTO shop.docs VALUES (1, 2, 'A', '00000001-0000000000000009', 4, 0, 0, '2026-01-01 00:00:30.000000');
INSERT INTO shop.docs VALUES (2, 1, 'b', '00000001-0000000000000009', 3, 1, 0, '2026-01-01 00:00:30.000000');
INSERT INTO shop.docs VALUES (3, 1, 'c', '00000001-0000000000000008', 3, 0, 0, '2026-01-01 00:00:30.000000');
INSERT INTO shop.hard VALUES (1, '2', 'A', '00000001-0000000000000009', 6, 0, 0, '2026-01-01 00:00:30.000000');
INSERT INTO shop.hard VALUES (3, '1', 'c', '00000001-0000000000000008', 7, 0, 0, '2026-01-01 00:00:30.000000');
INSERT INTO shop.history VALUES (1, 2, 'A', '00000001-0000000000000009', 8, 0, 2, 0, '2026-01-01 00:00:30.000000', NULL, 1, NULL, '2026-01-01 00:00:30.000000');
INSERT INTO shop.history VALUES (1, 1, 'a', '00000001-0000000000000008', 9, 1, 1, 1, '2026-01-01 00:00:30.000000', '2026-01-01 00:00:30.000000', 0, 'update', '2026-01-01 00:00:30.000000');
INSERT INTO shop.history VALUES (2, 1, 'b', '00000001-0000000000000009', 7, 1, 1, 0, '2026-01-01 00:00:30.000000', '2026-01-01 00:00:30.000000', 0, 'delete', '2026-01-01 00:00:30.000000');
INSERT INTO shop.history VALUES (3, 1, 'c', '00000001-0000000000000008', 11, 0, 1, 0, '2026-01-01 00:00:30.000000', NULL, 1, NULL, '2026-01-01 00:00:30.000000');
INSERT INTO shop.journal VALUES (1, 1, 'a', '00000001-0000000000000008', 13, 0, 'read', '86e1b5d0cd65e7681ee285f08a12933f', NULL, NULL, NULL, '2026-01-01 00:00:30.000000');
INSERT INTO shop.journal VALUES (NULL, NULL, NULL, '00000001-0000000000000008', 13, 1, 'sweep', '', NULL, NULL, NULL, '2026-01-01 00:00:30.000000');
INSERT INTO shop.journal VALUES (2, 1, 'b', '00000001-0000000000000008', 14, 0, 'read', '213d185bfe1b0aced4589432b9d0e268', NULL, NULL, NULL, '2026-01-01 00:00:30.000000');
INSERT INTO shop.journal VALUES (3, 1, 'c', '00000001-0000000000000008', 15, 0, 'read', '33f5063429951aadccbaae3cc206c636', NULL, NULL, NULL, '2026-01-01 00:00:30.000000');
INSERT INTO shop.journal VALUES (2, NULL, NULL, '00000001-0000000000000009', 9, 1, 'delete', '213d185bfe1b0aced4589432b9d0e268', '2026-01-01 00:00:09.000000', '["rev","body"]', NULL, '2026-01-01 00:00:30.000000');
INSERT INTO shop.journal VALUES (1, 2, 'A', '00000001-0000000000000009', 10, 0, 'update', '86e1b5d0cd65e7681ee285f08a12933f', '2026-01-01 00:00:09.000000', NULL, NULL, '2026-01-01 00:00:30.000000');
INSERT INTO shop.named VALUES (1, 1, 'a', '00000001-0000000000000008', 17, 0, 0, '2026-01-01 00:00:30.000000');
INSERT INTO shop.named VALUES (2, 1, 'b', '00000001-0000000000000009', 1, 1, 0, '2026-01-01 00:00:30.000000');
INSERT INTO shop.tally VALUES ('a', 1, '00000001-0000000000000008', 20, 0, '4ba9bdecd6b287135f7d4ca5a577b2b6', '00000001-0000000000000008/20', '2026-01-01 00:00:30.000000');
INSERT INTO shop.tally VALUES ('a', 1, '00000001-0000000000000008', 21, 0, '4ba9bdecd6b287135f7d4ca5a577b2b6', '00000001-0000000000000008/21', '2026-01-01 00:00:30.000000');
INSERT INTO shop.tally VALUES ('b', NULL, '00000001-0000000000000009', 2, 1, 'fae62d21bd7c34c51c2bc17d55dfb2df', '00000001-0000000000000008/22', '2026-01-01 00:00:30.000000');
