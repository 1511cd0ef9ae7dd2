CREATE EXTENSION hstore;
CREATE EXTENSION citext;
CREATE EXTENSION ltree;
CREATE TYPE mood AS ENUM ('sad', 'ok', 'so, so');
CREATE TYPE pair AS (a int, b text);
CREATE DOMAIN price AS numeric(8,2);

CREATE TABLE numbers (
    id int PRIMARY KEY, flag boolean, i2 smallint, i4 integer, i8 bigint, object oid, f4 real, f8 double precision,
    fixed numeric(12,3), whole numeric(30), hundreds numeric(5,-2), free numeric, cash money, cost price);
INSERT INTO numbers VALUES
    (1, true, 1, 2, 3, 4, 1.1, 2.2, 12.5, 7, 1200, 1.500, 12.34, 9.99),
    (2, false, -32768, -2147483648, -9223372036854775808, 0, -3.4028235e38, -1.7976931348623157e308,
     -999999999.999, -999999999999999999999999999999, -9999900, -0.000000000000000000001, -1234567.89, -999999.99),
    (3, true, 32767, 2147483647, 9223372036854775807, 4294967295, 1.4e-45, 4.9e-324, 0, 0, 0, 1e30, 0, 0),
    (4, NULL, NULL, NULL, NULL, NULL, 'NaN', '-Infinity', NULL, NULL, NULL, 0.00, NULL, NULL);

CREATE TABLE texts (
    id int PRIMARY KEY, plain text, bounded varchar(20), padded char(5), caseless citext, feeling mood, bytes bytea,
    uid uuid, doc json, docb jsonb, markup xml, tags hstore, tree ltree, words tsvector,
    one bit(1), bits bit(12), varying varbit(20), unbounded varbit, spot point,
    host inet, network cidr, mac macaddr, mac8 macaddr8,
    ints int4range, longs int8range, nums numrange, days daterange, times tsrange, moments tstzrange);
INSERT INTO texts VALUES
    (1, E'é😀 "q" \\ \n\t', 'abc', 'ab', 'MiXed', 'so, so', '\x00fbff10', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11',
     '{"b": 1,  "a": [1.50]}', '{"b": 1,  "a": [1.50]}', '<a>b</a>', '"k"=>"v", "n"=>NULL, "q\"\\"=>"é, =>"', 'a.b.c',
     'fat:2 cat:3', B'1', B'101000000011', B'1010000001', B'101', '(1.5,-2)', '192.168.0.1/24', '10.0.0.0/8',
     '08:00:2b:01:02:03', '08:00:2b:01:02:03:04:05', '[1,5)', '[1,5]', '(1.5,2.5]', '[2020-01-01,2020-02-01)',
     '[2020-01-01 10:00,2020-02-01)', '[2020-01-01 10:00+02,)'),
    (2, '', '', '', '', 'ok', '', '00000000-0000-0000-0000-000000000000', 'null', '[]', '', '', '', '',
     B'0', B'000000000000', B'0000000001', B'0', '(0,0)', '::1', '::/0', NULL, NULL, 'empty', '(,)', NULL, NULL, NULL, NULL);

CREATE TABLE times (
    id int PRIMARY KEY, day date, t time, t0 time(0), t3 time(3), tz timetz, ts timestamp, ts0 timestamp(0),
    ts3 timestamp(3), tstz timestamptz, tstz0 timestamptz(0), tstz3 timestamptz(3), span interval);
INSERT INTO times VALUES
    (1, '2024-02-29', '12:34:56.789012', '12:34:56', '12:34:56.789', '12:34:56.78+02', '2024-02-29 12:34:56.789012',
     '2024-02-29 12:34:56', '2024-02-29 12:34:56.789', '2024-02-29 12:34:56.789012+02', '2024-02-29 12:34:56+02',
     '2024-02-29 12:34:56.7+02', '1 year 2 months 3 days 04:05:06.789'),
    (2, '1969-12-31', '00:00', '00:00', '00:00', '00:00+00', '1969-12-31 23:59:59.999999', '1900-01-01', '1969-12-31 23:59:59.999',
     '1970-01-01 00:00+00', '1900-01-01 00:00+00', '1969-12-31 23:59:59.999+00', '-1 month -2 days -00:00:01.5'),
    (3, '9999-12-31', '23:59:59.999999', '23:59:59', '23:59:59.999', '23:30-05:30', '2200-12-31 23:59:59.999999',
     '2200-12-31', '2200-12-31', '9999-12-31 23:59:59.999999+00', '2000-01-01 00:00+00', '2000-01-01 00:00+00', '0');

CREATE TABLE lists (
    id int PRIMARY KEY, flags boolean[], i2 smallint[], i4 integer[], i8 bigint[], f4 real[], f8 float8[],
    fixed numeric(6,2)[], free numeric[], plain text[], bounded varchar(5)[], padded char(3)[], uid uuid[], docb jsonb[],
    feelings mood[], days date[], ts timestamp[], ts3 timestamp(3)[], tstz timestamptz[], t time[], tz timetz[], hosts inet[],
    ranges int4range[], bytes bytea[]);
INSERT INTO lists VALUES
    (1, '{t,NULL}', '{1,-2}', '{1,NULL,3}', '{9223372036854775807}', '{1.5}', '{2.5}', '{1.5,NULL}', '{1.50}',
     '{"a,b",NULL,"NULL",""}', '{x}', '{y}', '{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}', '{"{\"a\": 1}"}', '{ok,sad}',
     '{2024-02-29}', '{"2024-02-29 12:34:56.789012"}', '{"2024-02-29 12:34:56.789"}', '{"2024-02-29 12:34:56.789012+02"}',
     '{12:34:56.789}', '{12:34:56+02}', '{10.0.0.1}', '{"[1,5)"}', '{"\\x00ff"}'),
    (2, '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}',
     '{}', '{}', '{}');

CREATE TABLE figures (id int PRIMARY KEY, area box, segment lseg, route path, outline polygon, round circle, straight line);
INSERT INTO figures VALUES
    (1, '((0,1),(2,3.5))', '[(1,2),(3,4)]', '[(1,2),(3,4),(5,-6)]', '((0,0),(1,0),(1,1))', '<(1,2),3>', '{1,-1,0.5}'),
    (2, NULL, NULL, '((1,2),(3,4),(5,-6))', '((0,0),(1,0),(1,1),(0,0))', NULL, NULL);

CREATE TABLE rare (id int PRIMARY KEY, both_parts pair, ranges int4multirange, lsn pg_lsn);
INSERT INTO rare VALUES (1, '(1,a)', '{[1,2)}', '1/2');

CREATE TABLE edges (id int PRIMARY KEY, day date, t time, tz timetz, ts timestamp, ts3 timestamp(3), tstz timestamptz);
INSERT INTO edges VALUES
    (1, 'infinity', '24:00', '24:00+00', 'infinity', 'infinity', 'infinity'),
    (2, '-infinity', NULL, '24:00+02', '-infinity', '-infinity', '-infinity'),
    (3, '0044-03-15 BC', NULL, NULL, '0044-03-15 12:00 BC', '0001-01-01', '0044-03-15 12:00+00 BC'),
    (4, '20000-01-01', NULL, NULL, '20000-01-01', '1582-10-10', '20000-01-01 00:00+00');

CREATE TABLE unfit (id int PRIMARY KEY, fixed numeric(6,2), free numeric, span interval, grid int[]);
INSERT INTO unfit VALUES
    (1, 'NaN', NULL, NULL, NULL),
    (2, NULL, 'Infinity', NULL, NULL),
    (3, NULL, NULL, '1000000 years', NULL),
    (4, NULL, NULL, NULL, '{{1,2},{3,4}}');

CREATE TABLE orders (
    region text, id bigint, status text NOT NULL, quantity int NOT NULL DEFAULT 1, note text DEFAULT 'none',
    PRIMARY KEY (id, region));
INSERT INTO orders VALUES ('eu', 1, 'new', 2, NULL), ('us', 2, 'new', 3, 'x');

CREATE TABLE whole_rows (id int PRIMARY KEY, name text, large text);
ALTER TABLE whole_rows REPLICA IDENTITY FULL, ALTER large SET STORAGE EXTERNAL;

CREATE TABLE toasted (
    id int PRIMARY KEY, n int, plain text, bytes bytea, docb jsonb, tags hstore, texts text[], i4 int[], i8 bigint[], uids uuid[],
    f8 float8[], blobs bytea[]);
ALTER TABLE toasted ALTER plain SET STORAGE EXTERNAL, ALTER bytes SET STORAGE EXTERNAL, ALTER docb SET STORAGE EXTERNAL,
    ALTER tags SET STORAGE EXTERNAL, ALTER texts SET STORAGE EXTERNAL, ALTER i4 SET STORAGE EXTERNAL,
    ALTER i8 SET STORAGE EXTERNAL, ALTER uids SET STORAGE EXTERNAL, ALTER f8 SET STORAGE EXTERNAL,
    ALTER blobs SET STORAGE EXTERNAL;

CREATE TABLE keyless (name text, n int);
ALTER TABLE keyless REPLICA IDENTITY FULL;
INSERT INTO keyless VALUES ('a', 1);

CREATE TABLE "Odd name-é$.1" ("The Key" uuid PRIMARY KEY, "a.b" int);
INSERT INTO "Odd name-é$.1" VALUES ('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 1);

CREATE TABLE counted (id serial PRIMARY KEY);
INSERT INTO counted DEFAULT VALUES;

CREATE TABLE keys (name text, amount numeric, fixed numeric(5,2), bytes bytea, at timestamptz, PRIMARY KEY (name, amount, fixed, bytes, at));
INSERT INTO keys VALUES (E'é😀"/\x01\x7f', 1.50, 1.5, '\xff', '2024-02-29 12:00+00');

-- Debezium fails at a delete, in some time modes, if a NOT NULL timestamp has no default.
CREATE TABLE strict (
    id int PRIMARY KEY, flag boolean NOT NULL, i2 smallint NOT NULL, i8 bigint NOT NULL, f4 real NOT NULL, f8 float8 NOT NULL,
    fixed numeric(6,2) NOT NULL, free numeric NOT NULL, plain text NOT NULL, feeling mood NOT NULL, bytes bytea NOT NULL,
    uid uuid NOT NULL, docb jsonb NOT NULL, day date NOT NULL, t time NOT NULL, tz timetz NOT NULL,
    tstz timestamptz NOT NULL, span interval NOT NULL, host inet NOT NULL, i4s int[] NOT NULL, one bit(1) NOT NULL);
INSERT INTO strict VALUES (1, true, 1, 1, 1, 1, 1, 1, 'a', 'ok', 'a', gen_random_uuid(), '1', '2024-02-29', '12:00', '12:00+00',
    '2024-02-29', '1 day', '::1', '{1}', B'1');

CREATE TABLE constants (
    id int DEFAULT -1, feeling mood DEFAULT 'ok', name varchar(9) DEFAULT 'a b', flag boolean NOT NULL DEFAULT true,
    i2 smallint NOT NULL DEFAULT 2, i8 bigint NOT NULL DEFAULT 9223372036854775807, f4 real NOT NULL DEFAULT 1.5,
    f8 float8 NOT NULL DEFAULT 0, fixed numeric(6,2) NOT NULL DEFAULT 1.5, free numeric NOT NULL DEFAULT 1.5,
    plain text NOT NULL DEFAULT '', bytes bytea NOT NULL DEFAULT 'a', uid uuid NOT NULL DEFAULT 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11',
    docb jsonb NOT NULL DEFAULT '[]', day date NOT NULL DEFAULT '2024-02-29', t time NOT NULL DEFAULT '12:00',
    ts timestamp NOT NULL DEFAULT '2024-02-29 12:00', tstz timestamptz NOT NULL DEFAULT '2024-02-29 12:00+00',
    span interval NOT NULL DEFAULT '1 day', host inet NOT NULL DEFAULT '::1', i4s int[] NOT NULL DEFAULT '{}',
    one bit(1) NOT NULL DEFAULT B'1', cost price NOT NULL DEFAULT 1, caseless citext NOT NULL DEFAULT 'a',
    cash money NOT NULL DEFAULT 1, tz timetz NOT NULL DEFAULT '12:00+00', markup xml NOT NULL DEFAULT '<a/>',
    bits bit(3) NOT NULL DEFAULT B'101', object oid NOT NULL DEFAULT 1, padded char(3) NOT NULL DEFAULT 'a',
    quoted text NOT NULL DEFAULT 'it''s', PRIMARY KEY (name, feeling, id));
INSERT INTO constants DEFAULT VALUES;

CREATE TABLE computed (
    id bigserial, uid uuid DEFAULT gen_random_uuid(), name text DEFAULT gen_random_uuid()::text, tstz timestamptz DEFAULT now(),
    day date DEFAULT current_date, n int GENERATED ALWAYS AS IDENTITY, i2 smallserial, ts timestamp NOT NULL DEFAULT current_timestamp,
    t time NOT NULL DEFAULT localtime, f8 float8 NOT NULL DEFAULT random(), fixed numeric(6,2) NOT NULL DEFAULT random(),
    docb jsonb NOT NULL DEFAULT jsonb_build_array(), bytes bytea NOT NULL DEFAULT sha256('a'),
    utc timestamp NOT NULL DEFAULT (now() AT TIME ZONE 'utc'),
    PRIMARY KEY (id, uid, name, tstz, day, n));
INSERT INTO computed DEFAULT VALUES;

CREATE TABLE by_index (id int PRIMARY KEY, code int NOT NULL UNIQUE);
ALTER TABLE by_index REPLICA IDENTITY USING INDEX by_index_code_key;
INSERT INTO by_index VALUES (1, 2);

CREATE TABLE only_index (a int NOT NULL, b int NOT NULL, c int, CONSTRAINT b_a UNIQUE (b, a));
ALTER TABLE only_index REPLICA IDENTITY USING INDEX b_a;
INSERT INTO only_index VALUES (1, 2, 3);

CREATE TABLE full_index (a int NOT NULL UNIQUE, b int);
ALTER TABLE full_index REPLICA IDENTITY FULL;
INSERT INTO full_index VALUES (1, 2);

CREATE TABLE done (id int PRIMARY KEY);

-- the log
BEGIN;
INSERT INTO numbers SELECT (r #= hstore('id', (id + 100)::text)).* FROM numbers r ORDER BY id;
INSERT INTO texts SELECT (r #= hstore('id', (id + 100)::text)).* FROM texts r ORDER BY id;
INSERT INTO times SELECT (r #= hstore('id', (id + 100)::text)).* FROM times r ORDER BY id;
INSERT INTO lists SELECT (r #= hstore('id', (id + 100)::text)).* FROM lists r ORDER BY id;
INSERT INTO figures SELECT (r #= hstore('id', (id + 100)::text)).* FROM figures r ORDER BY id;
INSERT INTO rare SELECT (r #= hstore('id', (id + 100)::text)).* FROM rare r ORDER BY id;
INSERT INTO edges SELECT (r #= hstore('id', (id + 100)::text)).* FROM edges r ORDER BY id;
INSERT INTO unfit SELECT (r #= hstore('id', (id + 100)::text)).* FROM unfit r ORDER BY id;
INSERT INTO numbers (id) VALUES (200);
INSERT INTO texts (id) VALUES (200);
INSERT INTO times (id) VALUES (200);
INSERT INTO lists (id) VALUES (200);
DELETE FROM numbers WHERE id = 1;

INSERT INTO orders VALUES ('eu', 3, 'new', 1, NULL);
UPDATE orders SET status = 'paid' WHERE id = 1;
UPDATE orders SET id = 20 WHERE id = 2;
DELETE FROM orders WHERE id = 3;
TRUNCATE orders;

DELETE FROM only_index;
DELETE FROM full_index;
DELETE FROM strict;
DELETE FROM constants;
DELETE FROM computed;

INSERT INTO whole_rows VALUES (1, 'a', repeat('x', 3000));
UPDATE whole_rows SET name = 'b';
UPDATE whole_rows SET id = 2;
DELETE FROM whole_rows;

INSERT INTO toasted VALUES (1, 1, repeat('x', 3000), repeat('x', 3000)::bytea, to_jsonb(repeat('x', 3000)),
    hstore('k', repeat('x', 3000)), ARRAY[repeat('x', 3000)], array_fill(1, '{700}'), array_fill(1::bigint, '{400}'),
    array_fill('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid, '{200}'), array_fill(1.5::float8, '{400}'),
    ARRAY[repeat('x', 3000)::bytea]);
UPDATE toasted SET n = 2;
UPDATE toasted SET id = 2;

INSERT INTO keyless VALUES ('b', NULL);
UPDATE keyless SET n = 5 WHERE name = 'a';
DELETE FROM keyless WHERE name = 'b';

UPDATE "Odd name-é$.1" SET "a.b" = 2;

SELECT pg_logical_emit_message(true, 'audit', 'in a transaction');
COMMIT;
SELECT pg_logical_emit_message(false, 'audit', '\x00ff'::bytea);
INSERT INTO done VALUES (1);
