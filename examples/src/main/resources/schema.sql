CREATE TABLE IF NOT EXISTS stock (sku text PRIMARY KEY, on_hand int NOT NULL, reorder_below int NOT NULL);
CREATE TABLE IF NOT EXISTS reorders (sku text PRIMARY KEY);
