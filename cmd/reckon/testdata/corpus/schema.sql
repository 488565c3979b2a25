-- flags:
.tables
.schema
.dump
CREATE TABLE projects(id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, size REAL, twice AS (size * 2));
CREATE TABLE "order"("select", "a b");
CREATE TABLE pairs(k TEXT PRIMARY KEY, v) WITHOUT ROWID;
CREATE TABLE a_rather_long_table_name(x -- why
);
CREATE INDEX by_size ON projects(size);
CREATE VIEW big AS SELECT name, size + 1 FROM projects WHERE size > 1;
CREATE TRIGGER keep BEFORE DELETE ON pairs BEGIN SELECT raise(ABORT, 'no'); END;
CREATE TEMP TABLE scratch(x);
ATTACH ':memory:' AS other;
CREATE TABLE other.far(y);
INSERT INTO projects(name, size) VALUES ('it''s', 0.1), ('a' || char(13, 10) || '\n', 1e20), (NULL, -2.5);
INSERT INTO "order"(rowid, "select", "a b") VALUES (7, x'00ff', 3.0);
INSERT INTO pairs VALUES ('k', 'one' || char(10) || 'two');
.tables
.tables p%
.indexes
.indices size
.schema
.schema --nosys pro%
.schema b*
.dump
.dump projects order
.dump --data-only pairs
.dump --preserve-rowids --nosys
