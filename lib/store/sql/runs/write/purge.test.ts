import { expect, onTestFinished, test, vi } from 'vitest'
import { testEngine } from '../../../../engine/runs/runs.test-support'
import { sampleRun } from '../../../../engine/runs/sample-run.test-support'
import { searchIndex } from '../../../sqlite/search-index'
import { filesAsText } from '../../../sqlite/stored-text.test-support'

/** Two runs with a word each, in an index that is too large to rewrite until `finish` is called. */
async function largeIndex() {
  const made = await testEngine()
  for (const word of ['quokka', 'xylophone']) await made.put(word.slice(0, 2), await sampleRun({ message: word }))
  const { purgeStep } = searchIndex
  const steps = vi.spyOn(searchIndex, 'purgeStep')
  // The index is rewritten at the first step, so a run that is deleted later is not in that.
  steps.mockImplementation(async (tx, first) => (first ? purgeStep(tx, first).then(() => true) : true))
  onTestFinished(() => steps.mockRestore())
  return { ...made, finish: () => steps.mockRestore() }
}

test('deleting does not wait for a large index, whose words then leave the file, also those deleted meanwhile', async () => {
  const { engine, folder, finish, ids } = await largeIndex()
  for (const id of ['qu', 'xy']) expect(await engine.store.deleteRuns([id])).toBe(1)
  expect(await ids({ q: 'xylophone' })).toEqual([])
  expect(filesAsText(folder)).toContain('xylophone')
  finish()
  await expect.poll(() => /quokka|xylophone/.test(filesAsText(folder)), { timeout: 20_000 }).toBe(false)
})

test('the next process finishes what one that ended had not wiped', async () => {
  const { engine, folder, finish, close } = await largeIndex()
  for (const id of ['qu', 'xy']) await engine.store.deleteRuns([id])
  await close()
  finish()
  expect(filesAsText(folder)).toContain('xylophone')
  await (await testEngine(folder)).ids({})
  expect(filesAsText(folder)).not.toMatch(/quokka|xylophone/)
})
