SET sql_mode = '';
SET time_zone = '+00:00';

CREATE TABLE numbers (
    id int PRIMARY KEY, flag boolean, i1 tinyint, u1 tinyint unsigned, i2 smallint, u2 smallint unsigned, i3 mediumint,
    u3 mediumint unsigned, i4 int, u4 int unsigned, i8 bigint, u8 bigint unsigned, filled int(6) zerofill,
    f4 float, f8 double, sized float(7,2), fixed decimal(12,3), whole decimal(65), one bit(1), bits bit(12), wide bit(64));
INSERT INTO numbers VALUES
    (1, true, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 1.5, 2.2, 12.25, 12.5, 7, b'1', b'101000000011', 1),
    (2, false, -128, 0, -32768, 0, -8388608, 0, -2147483648, 0, -9223372036854775808, 0, 0, -1.1, -1.7976931348623157e308,
     -1.1, -999999999.999, -99999999999999999999999999999999999999999999999999999999999999999, b'0', 0, 0),
    (3, 5, 127, 255, 32767, 65535, 8388607, 16777215, 2147483647, 4294967295, 9223372036854775807, 9223372036854775807,
     4294967295, 1.2345678, 4.9e-324, 0, 0, 0, b'1', 4095, 18446744073709551615);

CREATE TABLE texts (
    id int PRIMARY KEY, bounded varchar(20), padded char(5), latin varchar(5) CHARACTER SET latin1, small tinytext, plain text,
    huge longtext, fixed binary(4), unpadded varbinary(9), bytes blob, doc json, feeling enum('sad', 'ok', 'it''s', 'so, so'),
    colours set('red', 'green', 'blue'), spot point, area geometry);
INSERT INTO texts VALUES
    (1, 'é😀 "q" \\ \n\t', 'ab', 'é', 'a', 'b', 'c', x'0102', x'00fbff10', x'ff00', '{"b": 1,  "a": [1.5, "x y", null]}', 'it''s',
     'red,blue', ST_GeomFromText('POINT(1.5 -2)'), ST_GeomFromText('LINESTRING(1 2, 3 4)', 4326)),
    (2, '', '', '', '', '', '', '', '', '', '[]', 'so, so', '', ST_GeomFromText('POINT(1 2)', 4326), ST_GeomFromText('POINT(0 0)'));

CREATE TABLE times (
    id int PRIMARY KEY, day date, t time, t3 time(3), t6 time(6), dt datetime, dt3 datetime(3), dt6 datetime(6),
    ts timestamp NULL, ts3 timestamp(3) NULL, ts6 timestamp(6) NULL, y year);
INSERT INTO times VALUES
    (1, '2024-02-29', '12:34:56', '12:34:56.789', '12:34:56.789012', '2024-02-29 12:34:56', '2024-02-29 12:34:56.789',
     '2024-02-29 12:34:56.789012', '2024-02-29 12:34:56', '2024-02-29 12:34:56.7', '2024-02-29 12:34:56.789012', 2024),
    (2, '1969-12-31', '00:00', '00:00', '23:59:59.999999', '1900-01-01', '1969-12-31 23:59:59.999', '1969-12-31 23:59:59.999999',
     '1970-01-01 00:00:01', '2000-01-01', '2038-01-19 03:14:07.999999', 1901);

CREATE TABLE edges (id int PRIMARY KEY, day date, t time(6), dt datetime, dt6 datetime(6), y year);
INSERT INTO edges VALUES
    (1, '9999-12-31', '838:59:59', '9999-12-31 23:59:59', '9999-12-31 23:59:59.999999', 2155),
    (2, '1000-01-01', '-838:59:58.5', '1000-01-01', '1582-10-10', NULL),
    -- Debezium's snapshot fails at the year 0 on MariaDB, which alone runs the next comment.
    (3, '0001-01-01', '-00:00:01', '0069-01-01', NULL, /*M! NULL + */ 0);

CREATE TABLE unfit (id int PRIMARY KEY, u8 bigint unsigned, day date, dt datetime, ts timestamp NULL);
INSERT INTO unfit VALUES
    (1, 18446744073709551615, NULL, NULL, NULL),
    (2, NULL, '0000-00-00', NULL, NULL),
    (3, NULL, NULL, '0000-00-00 00:00:00', NULL),
    (4, NULL, NULL, NULL, '0000-00-00 00:00:00'),
    (5, NULL, '2024-00-00', NULL, NULL);

CREATE TABLE orders (
    region varchar(5), id bigint, status varchar(9) NOT NULL, quantity int NOT NULL DEFAULT 1, note varchar(9) DEFAULT 'none',
    PRIMARY KEY (id, region));
INSERT INTO orders VALUES ('eu', 1, 'new', 2, NULL), ('us', 2, 'new', 3, 'x');

CREATE TABLE by_index (code int NOT NULL, name text, UNIQUE KEY (code));
INSERT INTO by_index VALUES (1, 'a');

CREATE TABLE keyless (name text, n int);
INSERT INTO keyless VALUES ('a', 1);

CREATE TABLE `Odd name-é$1` (`The Key` int PRIMARY KEY, `a.b` int);
INSERT INTO `Odd name-é$1` VALUES (1, 1);

CREATE TABLE counted (id int AUTO_INCREMENT PRIMARY KEY);
INSERT INTO counted VALUES ();

CREATE TABLE defaults (
    id int DEFAULT -1, name varchar(9) DEFAULT 'a b', feeling enum('sad', 'ok') DEFAULT 'ok', ts timestamp DEFAULT CURRENT_TIMESTAMP,
    flag boolean NOT NULL DEFAULT true, u8 bigint unsigned NOT NULL DEFAULT 0, f4 float NOT NULL DEFAULT 1.5,
    f8 double NOT NULL DEFAULT 0, fixed decimal(6,2) NOT NULL DEFAULT 1.5, plain char(3) NOT NULL DEFAULT '',
    quoted varchar(9) NOT NULL DEFAULT 'it''s',
    one bit(1) NOT NULL DEFAULT 1, bits bit(12) NOT NULL DEFAULT 5, day date NOT NULL DEFAULT '2024-02-29',
    t time NOT NULL DEFAULT '12:00', dt datetime NOT NULL DEFAULT '2024-02-29 12:00', y year NOT NULL DEFAULT 2024,
    dt6 datetime(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6), uid char(36) NOT NULL DEFAULT (uuid()),
    PRIMARY KEY (id, name, feeling, ts));
INSERT INTO defaults VALUES ();

CREATE TABLE done (id int PRIMARY KEY);

-- the log
SET sql_mode = '';
UPDATE numbers SET id = id + 100;
UPDATE texts SET id = id + 100;
UPDATE times SET id = id + 100;
UPDATE edges SET id = id + 100;
UPDATE unfit SET id = id + 100;
INSERT INTO numbers (id) VALUES (200);
INSERT INTO texts (id) VALUES (200);
INSERT INTO times (id) VALUES (200);

INSERT INTO orders VALUES ('eu', 3, 'new', 1, NULL);
UPDATE orders SET status = 'paid' WHERE id = 1;
UPDATE orders SET id = 20 WHERE id = 2;
DELETE FROM orders WHERE id = 3;
TRUNCATE orders;

DELETE FROM defaults;

UPDATE by_index SET name = 'b';

INSERT INTO keyless VALUES ('b', NULL);
UPDATE keyless SET n = 5 WHERE name = 'a';
DELETE FROM keyless WHERE name = 'b';

UPDATE `Odd name-é$1` SET `a.b` = 2;

INSERT INTO done VALUES (1);
