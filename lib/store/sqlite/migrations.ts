import { EXPERIMENT_TABLES } from '../sql/experiments'
import { SHARED_TABLES } from '../sql/shared-tables'
import { EXPERIMENT_RUNS_MIGRATION } from './experiment-runs-migration'

const MONEY =
  'tokens BIGINT NOT NULL, usd DOUBLE PRECISION NOT NULL, example_usd DOUBLE PRECISION NOT NULL, unpriced INTEGER NOT NULL'

const SPEND_TABLES = ['model_spend', 'tool_spend'].map(
  (table) => `CREATE TABLE ${table} (
    run INTEGER NOT NULL, at BIGINT NOT NULL, name TEXT NOT NULL, price TEXT NOT NULL, estimated INTEGER NOT NULL,
    tokens BIGINT NOT NULL, usd DOUBLE PRECISION NOT NULL, PRIMARY KEY (run, at, name, price)
  ) WITHOUT ROWID`,
)

/** One entry per version of the database. A released entry is never edited. Outside text is always JSON. */
export const MIGRATIONS = [
  [
    // `run` is the key that other tables use, and is never used twice. `labels` has one label a line.
    `CREATE TABLE runs (
      run INTEGER PRIMARY KEY,
      id TEXT NOT NULL UNIQUE,
      revision TEXT,
      created_at BIGINT NOT NULL,
      event_count INTEGER NOT NULL,
      indexed_count INTEGER NOT NULL DEFAULT 0,
      lease_until BIGINT,
      cancel_requested INTEGER NOT NULL DEFAULT 0,
      labels TEXT NOT NULL DEFAULT '',
      listing TEXT NOT NULL
    )`,
    // Any mix of filters is one scan of this index.
    'CREATE INDEX runs_by_age ON runs (created_at, run, labels)',
    'CREATE INDEX runs_by_lease ON runs (lease_until) WHERE lease_until IS NOT NULL',
    'CREATE TABLE events (run INTEGER NOT NULL, seq INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (run, seq))',
    // Keys that have events but no run. Once `until` is past, those are to be removed.
    'CREATE TABLE unlisted (run INTEGER PRIMARY KEY, until BIGINT NOT NULL)',
    'CREATE TABLE labels (label TEXT PRIMARY KEY, runs INTEGER NOT NULL)',
    // The runs whose facts are older than their last stop.
    'CREATE TABLE runs_behind (run INTEGER PRIMARY KEY)',
    // One row. `version` grows whenever a run comes, goes, starts or stops.
    'CREATE TABLE changes (version BIGINT NOT NULL)',
    'INSERT INTO changes VALUES (0)',

    `CREATE TABLE run_totals (run INTEGER PRIMARY KEY, estimated INTEGER NOT NULL, ${MONEY})`,
    `CREATE TABLE run_stops (
      run INTEGER NOT NULL, created_at BIGINT NOT NULL, reason TEXT NOT NULL, tool TEXT NOT NULL, turns INTEGER NOT NULL,
      PRIMARY KEY (run, reason, tool)
    ) WITHOUT ROWID`,
    `CREATE TABLE run_tools (
      run INTEGER NOT NULL, tool TEXT NOT NULL, calls INTEGER NOT NULL, failures INTEGER NOT NULL,
      timed INTEGER NOT NULL, ms DOUBLE PRECISION NOT NULL, sized INTEGER NOT NULL, size BIGINT NOT NULL, ${MONEY},
      PRIMARY KEY (run, tool)
    ) WITHOUT ROWID`,
    `CREATE TABLE run_observations (
      run INTEGER NOT NULL, seq INTEGER NOT NULL, tool TEXT NOT NULL, size BIGINT NOT NULL, sends INTEGER NOT NULL, ${MONEY},
      PRIMARY KEY (run, seq)
    ) WITHOUT ROWID`,
    // Keeps no copy of the text.
    `CREATE VIRTUAL TABLE search USING fts5(text, content = '', contentless_delete = 1, tokenize = 'ascii')`,
    // Merging 16 pieces at a time, not 4, rewrites each word half as often.
    `INSERT INTO search (search, rank) VALUES ('automerge', 16), ('crisismerge', 32)`,

    // Spans that were sent live, under the id of the run that they make. `received` and `built` count characters.
    `CREATE TABLE traces (
      id TEXT PRIMARY KEY, received BIGINT NOT NULL, built BIGINT NOT NULL, last_at BIGINT NOT NULL
    )`,
    'CREATE INDEX traces_by_age ON traces (last_at)',
    'CREATE INDEX traces_behind ON traces (id) WHERE built < received',
    `CREATE TABLE spans (
      trace TEXT NOT NULL, id TEXT NOT NULL, ended DOUBLE PRECISION NOT NULL, body TEXT NOT NULL, PRIMARY KEY (trace, id)
    )`,

    'CREATE TABLE scenarios (id TEXT PRIMARY KEY, body TEXT NOT NULL)',
    ...EXPERIMENT_TABLES,
  ],
  [
    // An experiment's runs are left out of lists and totals unless asked for.
    ...EXPERIMENT_RUNS_MIGRATION,
    ...SHARED_TABLES,
    ...SPEND_TABLES,
    // Version 1's rollups lack spend and labels, so they are made again when next asked for.
    ...['run_totals', 'run_stops', 'run_tools', 'run_observations'].map((table) => `DELETE FROM ${table}`),
    'INSERT OR IGNORE INTO runs_behind SELECT run FROM runs',
    'UPDATE runs SET characters = (SELECT TOTAL(octet_length(body)) FROM events WHERE events.run = runs.run)',
    "INSERT INTO documents SELECT '', 'scenario', id, ROW_NUMBER() OVER (ORDER BY id), body FROM scenarios",
    'DROP TABLE scenarios',
  ],
]
