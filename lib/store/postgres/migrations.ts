import { EXPERIMENT_TABLES } from '../sql/experiments'
import { SHARED_TABLES } from '../sql/shared-tables'
import { SEARCH_TABLES } from './search-index'

const MONEY =
  'tokens BIGINT NOT NULL, usd DOUBLE PRECISION NOT NULL, example_usd DOUBLE PRECISION NOT NULL, unpriced INTEGER NOT NULL'

/**
 * One entry per version of a project's schema. A released entry is never edited. The first tables have the columns of
 * SQLite's, in the same order, and are described there. Their keys hold no outside text, which may be too long to index.
 */
export const MIGRATIONS = [
  [
    'CREATE FUNCTION instr(text, text) RETURNS integer LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT strpos($1, $2) $$',
    `CREATE TABLE runs (
      run INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, revision TEXT, created_at BIGINT NOT NULL,
      event_count INTEGER NOT NULL, indexed_count INTEGER NOT NULL DEFAULT 0, lease_until BIGINT,
      cancel_requested INTEGER NOT NULL DEFAULT 0, labels TEXT NOT NULL DEFAULT '', listing TEXT NOT NULL
    )`,
    'CREATE INDEX runs_by_age ON runs (created_at, run)',
    'CREATE INDEX runs_by_lease ON runs (lease_until) WHERE lease_until IS NOT NULL',
    'CREATE TABLE events (run INTEGER NOT NULL, seq INTEGER NOT NULL, body BLOB NOT NULL, PRIMARY KEY (run, seq))',
    // It is compressed already.
    'ALTER TABLE events ALTER body SET STORAGE EXTERNAL',
    'CREATE TABLE unlisted (run INTEGER PRIMARY KEY, until BIGINT NOT NULL)',
    'CREATE TABLE labels (label TEXT PRIMARY KEY, runs INTEGER NOT NULL)',
    'CREATE TABLE runs_behind (run INTEGER PRIMARY KEY)',
    'CREATE TABLE experiment_runs (run INTEGER PRIMARY KEY)',
    'CREATE TABLE changes (version BIGINT NOT NULL)',
    'INSERT INTO changes VALUES (0)',

    `CREATE TABLE run_totals (run INTEGER PRIMARY KEY, estimated INTEGER NOT NULL, ${MONEY})`,
    `CREATE TABLE run_stops (
      run INTEGER NOT NULL, created_at BIGINT NOT NULL, reason TEXT NOT NULL, tool TEXT NOT NULL, turns INTEGER NOT NULL
    )`,
    `CREATE TABLE run_tools (
      run INTEGER NOT NULL, tool TEXT NOT NULL, calls INTEGER NOT NULL, failures INTEGER NOT NULL,
      timed INTEGER NOT NULL, ms DOUBLE PRECISION NOT NULL, sized INTEGER NOT NULL, size BIGINT NOT NULL, ${MONEY}
    )`,
    `CREATE TABLE run_observations (
      run INTEGER NOT NULL, seq INTEGER NOT NULL, tool TEXT NOT NULL, size BIGINT NOT NULL, sends INTEGER NOT NULL, ${MONEY}
    )`,
    ...['model_spend', 'tool_spend'].map(
      (table) => `CREATE TABLE ${table} (
        run INTEGER NOT NULL, at BIGINT NOT NULL, name TEXT NOT NULL, price TEXT NOT NULL, estimated INTEGER NOT NULL,
        tokens BIGINT NOT NULL, usd DOUBLE PRECISION NOT NULL
      )`,
    ),
    ...['run_stops', 'run_tools', 'run_observations', 'model_spend', 'tool_spend'].map(
      (table) => `CREATE INDEX ON ${table} (run)`,
    ),
    ...SEARCH_TABLES,

    // Only a data folder that was moved here can have brought any.
    'CREATE TABLE traces (id TEXT PRIMARY KEY, received BIGINT NOT NULL, built BIGINT NOT NULL, last_at BIGINT NOT NULL)',
    `CREATE TABLE spans (
      trace TEXT NOT NULL, id TEXT NOT NULL, ended DOUBLE PRECISION NOT NULL, body TEXT NOT NULL, PRIMARY KEY (trace, id)
    )`,
    ...EXPERIMENT_TABLES,
    ...SHARED_TABLES,
  ],
]
