import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readScenario } from '../../scenario/scenario-file'
import { designOf, readData, writeDesign } from './design-file'

const FOLDER = join(import.meta.dirname, 'saved-files')

// `expected.json` is what that version made of its two files. If one fails, write a migration.
test.each(readdirSync(FOLDER))(
  'an experiment and a scenario of %s open whole, and can be saved again',
  async (version) => {
    const read = (name) => readFileSync(join(FOLDER, version, name), 'utf8')
    const open = (text) => designOf(readData(text, 'It'), 'It', async (name) => readScenario(read(name), name))
    const design = await open(read('experiment.yaml'))
    expect(design).toMatchObject(JSON.parse(read('expected.json')))
    expect(await open(writeDesign(design))).toEqual(design)
  },
)
