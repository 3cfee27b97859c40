import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { ConflictError } from '../base/input-error'
import { SAMPLE_KEY } from '../redaction/secrets'
import { Scenario } from '../scenario/scenario'
import { Access } from './access-schema'
import { documentsSince, putDocument } from './documents'
import { openEngine, requestContext } from './engine'
import { deleteScenario, listScenarios, saveScenario } from './setup/scenarios'

let [engine, folder] = []
beforeEach(async () => void (engine = await openEngine((folder = mkdtempSync(join(tmpdir(), 'turnscope-'))))))
afterEach(async () => {
  vi.unstubAllEnvs()
  await engine.close()
  rmSync(folder, { recursive: true })
})

const put = async (body, version, access = {}, id = 'a') =>
  putDocument(requestContext(engine, Access.parse(access)), { kind: 'cases', id, version, body })

test('a write from a stale version changes nothing, also after a deletion', async () => {
  const first = await put(['one'], 0)
  await expect(put(['two'], 0)).rejects.toThrow(ConflictError)
  const deleted = await put(null, first)
  expect(await documentsSince(engine, first)).toEqual([{ kind: 'cases', id: 'a', version: deleted, body: null }])
  const again = await put(['three'], 0)
  await expect(put(['four'], first)).rejects.toThrow(ConflictError)
  expect(await documentsSince(engine, 0)).toMatchObject([{ version: again, body: ['three'] }])
  expect(await documentsSince(engine, again)).toEqual([])
})

test('no key reaches the store, whether it is known or only shaped like one', async () => {
  vi.stubEnv('OPENAI_API_KEY', 'from-the-environment')
  const access = { keys: { address: 'from-the-browser' }, secrets: { NAME: 'for-a-server' } }
  for (const key of ['from-the-environment', 'from-the-browser', 'for-a-server', `sk-proj-${'a1B2c3D4'.repeat(6)}`]) {
    await expect(put([{ prompt: `Use ${key}` }], 0, access)).rejects.toThrow('holds a secret')
    await expect(put([], 0, access, key)).rejects.toThrow('holds a secret')
  }
  expect(await documentsSince(engine, 0)).toEqual([])
  expect(await put([SAMPLE_KEY], 0, access)).toBe(1)
})

test('a scenario is saved over the version that was edited, or over any if none is named', async () => {
  const save = (name, version) =>
    saveScenario(requestContext(engine), 'mine', { scenario: Scenario.parse({ name }), version })
  const saved = async () => (await listScenarios(engine)).filter(({ builtin }) => !builtin)
  const first = await save('First', 0)
  const version = await save('From a script')
  await expect(save('From a stale tab', first)).rejects.toThrow(ConflictError)
  expect(await saved()).toMatchObject([{ version, scenario: { name: 'From a script' } }])
  expect(await documentsSince(engine, 0)).toEqual([])
  await deleteScenario(engine, 'mine')
  expect(await saved()).toEqual([])
})
