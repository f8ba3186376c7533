CREATE TABLE checks (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    article TEXT NOT NULL,
    private_to TEXT,            -- Null for a record that everyone sees.
    author TEXT,                -- The user who filed it, if one did.
    picture TEXT,
    publisher TEXT NOT NULL,
    date TEXT,
    as_of TEXT NOT NULL,
    wording TEXT NOT NULL,      -- A digest of the texts that are embedded.
    record TEXT NOT NULL
);
CREATE INDEX checks_by_article ON checks (article);
CREATE INDEX checks_by_viewer ON checks (private_to, publisher, date);
CREATE INDEX checks_with_picture ON checks (picture) WHERE picture IS NOT NULL;

-- Kept here so that a lost Chroma index is rebuilt without embedding anything again.
CREATE TABLE vectors (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    number INTEGER NOT NULL REFERENCES checks ON DELETE CASCADE,
    embedder TEXT NOT NULL,
    wording TEXT NOT NULL,
    width INTEGER NOT NULL,
    data BLOB NOT NULL,         -- Little-endian float16, one row for each text.
    UNIQUE (number, embedder)
);

CREATE VIRTUAL TABLE keywords USING fts5 (text, tokenize = 'porter unicode61 remove_diacritics 2');

-- Public records that changed since they were last sent to a team's server.
CREATE TABLE unsent (number INTEGER PRIMARY KEY REFERENCES checks ON DELETE CASCADE);

CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
