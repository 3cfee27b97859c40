import { EXPERIMENT_RUNS_MIGRATION } from './runs/experiment-runs'
import { CONVERSATION_TABLES } from './conversations'
import { DOCUMENT_TABLES } from './documents'
import { EDIT_TABLES } from './edits'
import { EXPERIMENT_TABLES } from './experiments'
import { FILE_TABLES } from './files'
import { LARGE_RUN } from './runs/event-rows'
import { IMAGE_TABLES } from './runs/images'
import { MODEL_CALL_TABLES } from './runs/model-calls'
import { RECORDING_TABLES } from './runs/recordings'
import { PRICE_TABLES } from './prices'
import { STEP_TABLES } from './steps'
import { SPEND_TABLES } from './runs/spend-rows'

const MONEY =
  'tokens BIGINT NOT NULL, usd DOUBLE PRECISION NOT NULL, example_usd DOUBLE PRECISION NOT NULL, unpriced INTEGER NOT NULL'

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
    ...PRICE_TABLES,
    ...SPEND_TABLES,
    'CREATE TABLE run_advice (run INTEGER PRIMARY KEY, advice TEXT NOT NULL)',
    'ALTER TABLE run_tools ADD COLUMN in_agents_tokens BIGINT NOT NULL DEFAULT 0',
    'ALTER TABLE run_tools ADD COLUMN in_agents_usd DOUBLE PRECISION NOT NULL DEFAULT 0',
    // Version 1's rollups lack spend and labels, so they are made again when next asked for.
    'INSERT OR IGNORE INTO runs_behind SELECT run FROM runs',
    // Of an imported run: the digest of its events as its source gave them. Null where version 1 imported it.
    'ALTER TABLE runs ADD COLUMN digest TEXT',
    'CREATE INDEX runs_from_version_1 ON runs (id) WHERE revision IS NOT NULL AND digest IS NULL',
    // 1 while the search index holds words of deleted runs.
    'ALTER TABLE changes ADD COLUMN purge_due INTEGER NOT NULL DEFAULT 0',
    // Of a run's events as JSON.
    'ALTER TABLE runs ADD COLUMN characters BIGINT NOT NULL DEFAULT 0',
    'UPDATE runs SET characters = (SELECT TOTAL(octet_length(body)) FROM events WHERE events.run = runs.run)',
    `CREATE INDEX runs_large ON runs (id) WHERE characters > ${LARGE_RUN}`,
    // What a person added to the run, as JSON.
    'ALTER TABLE runs ADD COLUMN annotations TEXT',
    ...CONVERSATION_TABLES,
    ...EDIT_TABLES,
    ...STEP_TABLES,
    ...FILE_TABLES,
    ...IMAGE_TABLES,
    ...RECORDING_TABLES,
    ...MODEL_CALL_TABLES,
    ...DOCUMENT_TABLES,
  ],
]
