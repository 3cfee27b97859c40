/** Runs that were made here from a start, with the name of their scenario, if that may be `EXPERIMENT · VARIANT`. */
const NAMED_RUNS = `WITH named AS MATERIALIZED (
  SELECT run, listing ->> 'scenario' AS name FROM runs
  WHERE instr(listing, ' · ') > 0 AND listing ->> 'source' = 'turnscope' AND listing ->> 'forkOf' IS NULL
)`

/** Names that a variant gets when it is given none. */
const VARIANT_NAMES = ['full', 'original', 'unchanged', '*head:[0-9]*', '*window:[0-9]*', '*mask:[0-9]*', '*pick:*']

/** Version 1 marked an experiment's runs only by the name of their scenario, and kept them when it was deleted. */
export const EXPERIMENT_RUNS_MIGRATION = [
  'CREATE TABLE experiment_runs (run INTEGER PRIMARY KEY)',
  `${NAMED_RUNS}
  INSERT INTO experiment_runs SELECT run FROM named WHERE name IN (
    SELECT (body ->> 'name') || ' · ' || (variant.value ->> 'name')
    FROM experiment_specs, json_each(body, '$.variants') AS variant WHERE body ->> 'design' IS NOT NULL
  )`,
  `${NAMED_RUNS}, deleted AS (
    SELECT run, name, substr(name, 1, instr(name, ' · ')) AS experiment FROM named
    WHERE run NOT IN (SELECT run FROM experiment_runs) AND name NOT IN (SELECT body ->> 'name' FROM scenarios WHERE body ->> 'name' IS NOT NULL)
  )
  INSERT INTO experiment_runs SELECT run FROM deleted WHERE experiment IN (
    SELECT experiment FROM deleted WHERE ${VARIANT_NAMES.map((variant) => `name GLOB '* · ${variant}'`).join(' OR ')}
  )`,
]
