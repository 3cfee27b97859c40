import { expect, test } from 'vitest'
import { InputError } from '../../base/input-error'
import { damaged, faultsOf, pick, planted } from '../../base/mutations.test-support'
import { AGENT_FILES, SAMPLE_FILES } from '../../import/agent-files.test-support'
import { bytesOf, jsonLines } from '../../import/traces.test-support'
import { storedText } from '../../store/sqlite/stored-text.test-support'
import { requestContext } from '../engine'
import { soundRuns, testEngine } from '../runs/runs.test-support'
import { importTrace } from './import-trace'

/** Of no known shape, so that only knowing it can remove it. */
const KEY = 'zqplanted8264'

/** A damaged file arrives among the sound ones of its session, or beside a sound copy that the assembler may join it to. */
const SOURCES = {
  ...Object.fromEntries(Object.entries(AGENT_FILES).map(([name, files]) => [name, () => files])),
  'the other formats': (next) => [pick(SAMPLE_FILES, next)],
}

async function importer() {
  const { engine, folder } = await testEngine()
  const context = requestContext(engine, undefined, () => [KEY])
  const add = ({ name, records }) =>
    importTrace(context, bytesOf(jsonLines([records].flat(1))), { name }).catch((error) => {
      if (!(error instanceof InputError)) throw error
      return { error: error.message }
    })
  return { add, engine, folder }
}

test.for(Object.keys(AGENT_FILES))('the sound files of %s give one run', async (source) => {
  const { add, engine } = await importer()
  for (const file of AGENT_FILES[source]) expect(await add(file)).not.toHaveProperty('error')
  expect(await soundRuns(engine)).toHaveLength(1)
})

test.for(Object.keys(SOURCES))('a damaged file of %s gives a clear error or runs that open', async (source) => {
  const { add, engine } = await importer()
  const faults = await faultsOf(25, async (next) => {
    await engine.store.deleteRuns(await engine.store.ids({}))
    const files = SOURCES[source](next)
    const { name, records } = pick(files, next)
    const bad = { name, records: damaged(records, next) }
    for (const file of files.toSpliced(next(files.length + 1), 0, bad)) await add(file)
    await soundRuns(engine)
  })
  expect(faults).toEqual([])
})

test.for(Object.keys(SOURCES))('a key anywhere in a file of %s is kept nowhere', async (source) => {
  const { add, engine, folder } = await importer()
  const faults = await faultsOf(10, async (next) => {
    await engine.store.deleteRuns(await engine.store.ids({}))
    const reports = []
    for (const { name, records } of SOURCES[source](next))
      reports.push(await add({ name, records: planted(records, KEY, next) }))
    const [leak] =
      /.{0,40}planted8264/i.exec(JSON.stringify([reports, await soundRuns(engine)]) + storedText(folder)) ?? []
    if (leak) throw new Error(leak)
  })
  expect(faults).toEqual([])
})
