import { copyFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { projectEngine } from '../engine/engine'
import { overviewOf } from '../engine/runs/overview'
import { putRun } from '../engine/runs/put-run'
import { temporaryFolder } from '../engine/runs/runs.test-support'
import { REAL, sampleRun } from '../engine/runs/sample-run.test-support'
import { spendOf } from '../engine/runs/spend/spend'
import { moveFolder } from './move-folder'
import { newDatabase, query, SERVER } from './postgres/postgres.test-support'
import { connectStorage, openStorage } from './storage'

const RELEASED = join(import.meta.dirname, '../../e2e/formats/v1/turnscope.db')

async function closed(opening) {
  const storage = await opening
  onTestFinished(() => storage.close())
  return storage
}

/** A released database, with newer work beside it. */
async function usedFolder() {
  const folder = temporaryFolder()
  copyFileSync(RELEASED, join(folder, 'turnscope.db'))
  const storage = await closed(openStorage(folder))
  const engine = await projectEngine(storage, 'default')
  const { events } = await sampleRun({ answer: 'Quinces \0.', calls: [{}, { fails: true }], model: REAL })
  await putRun(engine, { id: 'imported', revision: '1', events })
  await engine.store.annotate(['imported'], { labels: { team: 'red' } })
  await engine.store.prices.setOwn('x', { model: 'x', price: { input: 1, output: 2 } })
  await engine.store.recordings.putReplayFile('launch', ['imported'], 'text')
  return { folder, storage, events }
}

async function contentsOf(storage, project = 'default') {
  const engine = await projectEngine(storage, project)
  const { store } = engine
  const { version: _, ...overview } = await overviewOf(engine, {})
  const ids = await store.ids({ experiments: 'include' })
  const experiments = await store.experiments.rows()
  const all = {
    overview,
    spend: { ...(await spendOf(engine, {}, { by: 'tool' })), version: 0 },
    list: await store.runs({ experiments: 'include' }, 1000),
    events: await Promise.all(ids.map((id) => store.events(id))),
    found: await Promise.all(['quince', 'the', 'look_up'].map((q) => store.ids({ q }))),
    documents: await store.documents.since(0),
    experiments,
    attempts: await Promise.all(experiments.map(({ head }) => store.experiments.attempts(head.id))),
    replay: await store.recordings.replayFile('launch'),
  }
  // Sums may differ in their last digit, by the order of adding.
  return JSON.parse(JSON.stringify(all), (_, value) =>
    typeof value === 'number' ? Number(value.toPrecision(13)) : value,
  )
}

describe.skipIf(!SERVER)('move', () => {
  test('carries a folder over whole, with its team and projects, and the database goes on from there', async () => {
    const [{ folder, storage, events }, address] = [await usedFolder(), await newDatabase()]
    await (await storage.team()).projects.add({ id: 'second', name: 'Second' })
    await putRun(await projectEngine(storage, 'second'), { id: 'theirs', revision: '1', events })
    const moved = await moveFolder(folder, address)
    const target = await closed(connectStorage(address))
    const expected = await contentsOf(storage)
    expect(expected.found.every((ids) => ids.length > 0) && expected.documents.length > 0).toBe(true)
    expect(moved).toMatchObject({
      projects: 2,
      runs: expected.events.length + 1,
      experiments: expected.experiments.length,
    })
    expect(await contentsOf(target)).toEqual(expected)
    expect(await contentsOf(target, 'second')).toEqual(await contentsOf(storage, 'second'))
    expect(await (await target.team()).projects.list()).toEqual(await (await storage.team()).projects.list())

    const engine = await projectEngine(target, 'default')
    expect(await engine.store.prices.own()).toMatchObject([{ model: 'x' }])
    expect(await putRun(engine, { id: 'later', revision: '1', events })).toBe('added')
    await engine.store.recordings.putReplayFile('next', ['later'], 'more')
  })

  test('a wrong address leaves a released folder as it is', async () => {
    const folder = temporaryFolder()
    copyFileSync(RELEASED, join(folder, 'turnscope.db'))
    await expect(moveFolder(folder, `${await newDatabase()}_absent`)).rejects.toThrow(/Nothing was changed/)
    expect(readFileSync(join(folder, 'turnscope.db')).equals(readFileSync(RELEASED))).toBe(true)
  })

  test('never mixes with what is there, and can fill a new project instead', async () => {
    const [{ folder, storage }, address] = [await usedFolder(), await newDatabase()]
    const { runs } = await moveFolder(folder, address)
    await (await storage.team()).projects.add({ id: 'second', name: 'Second' })
    await expect(moveFolder(folder, address)).rejects.toThrow(/already holds work in the project "default".*--project/)
    expect(await query(address, 'SELECT id FROM turnscope_team.projects')).toEqual([{ id: 'default' }])
    expect(await moveFolder(folder, address, { id: 'ann', name: 'Ann' })).toMatchObject({ runs })
    expect(await contentsOf(await closed(connectStorage(address)), 'ann')).toEqual(await contentsOf(storage))
  })
})
