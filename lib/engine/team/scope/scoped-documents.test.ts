import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { ConflictError, ForbiddenError } from '../../../base/input-error'
import { openStorage } from '../../../store/storage'
import { scopedDocuments } from './scoped-documents'

async function people() {
  const folder = mkdtempSync(join(tmpdir(), 'turnscope-'))
  const storage = await openStorage(folder)
  onTestFinished(() => storage.close().then(() => rmSync(folder, { recursive: true })))
  const { documents } = await storage.project()
  return (id?, role?) => (id ? scopedDocuments(documents, { person: { id }, role }) : documents)
}

const bodies = async (documents, kind) => (await documents.ofKind(kind)).map(({ body }) => body)

test.for([
  ['scenario', ['made'], ['made']],
  ['lesson', ['made'], ['made']],
  ['cases', ['made'], []],
  ['scenario-draft', [], []],
  ['consent', [], []],
])('a member’s %s is shown to another member as %j, and to a learner as %j', async ([kind, toMember, toLearner]) => {
  const as = await people()
  await as('mo', 'member').put({ kind, id: 'a', body: 'made' })
  await as('lou', 'learner').put({ kind, id: 'b', body: 'a learner’s' })
  const views = [as('mo', 'member'), as('ada', 'admin'), as('lee', 'learner')]
  const expected = [['made'], toMember, toLearner]
  expect(await Promise.all(views.map((view) => bodies(view, kind)))).toEqual(expected)
  expect(await Promise.all(views.map(async (view) => (await view.since(0)).map(({ body }) => body)))).toEqual(expected)
})

test('a learner’s save over the project’s scenario is a copy, and only the copy can be deleted', async () => {
  const as = await people()
  const [teacher, learner, address] = [as('mo', 'member'), as('lee', 'learner'), { kind: 'scenario', id: 'a' }]
  const version = await teacher.put({ ...address, body: 'given' })
  await expect(learner.put({ ...address, body: null })).rejects.toThrow(ForbiddenError)
  await learner.put({ ...address, body: 'mine', version })
  await expect(learner.put({ ...address, body: 'from another tab', version })).rejects.toThrow(ConflictError)
  expect([await bodies(teacher, 'scenario'), await bodies(learner, 'scenario')]).toEqual([['given'], ['mine']])
  await learner.put({ ...address, body: null })
  expect(await bodies(learner, 'scenario')).toEqual(['given'])
})

test('the first admin to open a lone user’s project is given their drafts and progress, once, and not their consents', async () => {
  const as = await people()
  for (const kind of ['scenario-draft', 'progress', 'consent']) await as().put({ kind, id: 'a', body: kind })
  const opened = async (...who) => (await as(...who).since(0)).flatMap(({ body }) => body ?? [])
  expect([await opened('lee', 'learner'), await opened('mo', 'member')]).toEqual([[], []])
  expect([await opened('ada', 'admin'), await opened('bo', 'admin')]).toEqual([['scenario-draft', 'progress'], []])
  await as('ada', 'admin').put({ kind: 'progress', id: 'a', body: null })
  expect([await opened('ada', 'admin'), await bodies(as(), 'progress')]).toEqual([['scenario-draft'], ['progress']])
})

test('a tab that follows the changes has what is listed and can write over it, also after a change of role', async () => {
  const as = await people()
  let seed = 7
  const pick = (choices) => choices[(seed = (seed * 48_271) % 2_147_483_647) % choices.length]
  const tabs = ['mo', 'lee'].map((id) => ({ id, cursor: 0, held: new Map() }))
  for (let step = 0; step < 400; step++) {
    const tab = pick(tabs)
    const documents = as(tab.id, tab.id === 'mo' ? 'member' : pick(['learner', 'learner', 'member']))
    for (const document of await documents.since(tab.cursor)) {
      tab.cursor = Math.max(tab.cursor, document.version)
      if (document.version > (tab.held.get(document.id)?.version ?? 0)) tab.held.set(document.id, document)
    }
    const held = [...tab.held.values()].flatMap(({ body }) => body ?? [])
    expect(new Set(held)).toEqual(new Set(await bodies(documents, 'lesson')))
    const [id, body] = [pick(['a', 'b', 'c']), pick([null, step, step])]
    await documents.put({ kind: 'lesson', id, body, version: tab.held.get(id)?.version ?? 0 }).catch((error) => {
      expect(error).toBeInstanceOf(ForbiddenError)
    })
  }
})
