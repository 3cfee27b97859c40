import { CONVERSATION_TABLES } from './conversations'
import { DOCUMENT_TABLES } from './documents'
import { EDIT_TABLES } from './edits'
import { EXPERIMENT_MAKER } from './experiments'
import { FILE_TABLES } from './files'
import { PRICE_TABLES } from './prices'
import { FORK_INDEX } from './runs/find/copies'
import { LARGE_RUN } from './runs/event-rows'
import { IMAGE_TABLES } from './runs/images'
import { MODEL_CALL_TABLES } from './runs/model-calls'
import { RECORDING_TABLES } from './runs/request-rows'
import { ROLLUP_TABLES } from './runs/rollups/rollup-rows'
import { STEP_TABLES } from './steps'
import { SUM_TABLES } from './sums/sum-tables'

/** What both dialects add to their first tables. It is part of SQLite's version 2 and of PostgreSQL's version 1. */
export const SHARED_TABLES = [
  'CREATE TABLE run_advice (run INTEGER PRIMARY KEY, advice TEXT NOT NULL)',
  'ALTER TABLE run_tools ADD COLUMN in_agents_tokens BIGINT NOT NULL DEFAULT 0',
  'ALTER TABLE run_tools ADD COLUMN in_agents_usd DOUBLE PRECISION NOT NULL DEFAULT 0',
  // Of an imported run: the digest of its events as its source gave them. Null where version 1 imported it.
  'ALTER TABLE runs ADD COLUMN digest TEXT',
  'CREATE INDEX runs_from_version_1 ON runs (id) WHERE revision IS NOT NULL AND digest IS NULL',
  // Above 0 while the search index holds words of deleted runs.
  'ALTER TABLE changes ADD COLUMN purge_due INTEGER NOT NULL DEFAULT 0',
  // Of a run's events as JSON.
  'ALTER TABLE runs ADD COLUMN characters BIGINT NOT NULL DEFAULT 0',
  `CREATE INDEX runs_large ON runs (id) WHERE characters > ${LARGE_RUN}`,
  // What a person added to the run, as JSON.
  'ALTER TABLE runs ADD COLUMN annotations TEXT',
  "ALTER TABLE runs ADD COLUMN owner TEXT NOT NULL DEFAULT ''",
  "CREATE INDEX runs_by_owner ON runs (owner, created_at, run) WHERE owner <> ''",
  EXPERIMENT_MAKER,
  FORK_INDEX,
  ...ROLLUP_TABLES,
  ...SUM_TABLES,
  ...PRICE_TABLES,
  ...CONVERSATION_TABLES,
  ...EDIT_TABLES,
  ...STEP_TABLES,
  ...FILE_TABLES,
  ...IMAGE_TABLES,
  ...RECORDING_TABLES,
  ...MODEL_CALL_TABLES,
  ...DOCUMENT_TABLES,
]
