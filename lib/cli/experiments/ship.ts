import { existsSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { InputError, messageOf } from '../../base/input-error'
import { Access } from '../../engine/access-schema'
import { type Engine, requestContext, type RequestContext } from '../../engine/engine'
import { designFile } from '../../engine/experiments/compare'
import type { CompareExperiment } from '../../experiments/compare/comparison'
import type { Design } from '../../experiments/compare/design'
import type { CompareReport } from '../../experiments/compare/report'
import { runDataWarning } from '../../experiments/compare/run-data'
import {
  GUARD_FILE,
  guardDesign,
  SERVER_PLACEHOLDER,
  serverOf,
  VARIANT_FILE,
  variantText,
  waysToShip,
} from '../../experiments/ship/shipment'
import { verdictPartsOf } from '../../experiments/verdict/verdict'
import { writeTextFile } from '../files/write-text-file'
import { confirm, hasTerminal } from '../terminal/ask'
import { note } from '../terminal/printed'

/** Says first what it holds of stored runs, and on a terminal waits for a yes. */
export async function saveDesign(context: RequestContext, design: Design, file: string): Promise<void> {
  const text = designFile(context, design)
  const warning = runDataWarning(design)
  if (warning) note(warning)
  if (warning && hasTerminal() && !(await confirm(`Write ${file}?`))) throw new InputError('Nothing was written.')
  await writeTextFile(file, text, { isNew: true })
}

/** Asked before an experiment is paid for. */
export function checkShipFolder(folder: string): void {
  const taken = [VARIANT_FILE, GUARD_FILE].map((name) => join(folder, name)).find((file) => existsSync(file))
  if (taken) throw new InputError(`${taken} is there already. Remove it, or give --ship another folder.`)
}

/** Writes the files of the variant that ships, and gives the lines that use them. Undefined under any other verdict. */
export async function ship(engine: Engine, experiment: CompareExperiment, report: CompareReport, folder: string) {
  const leader = verdictPartsOf(experiment, report)?.leader
  if (leader?.decision !== 'ship') return void note(`No variant ships, so nothing was written to ${folder}.`)
  const variant = join(folder, VARIANT_FILE)
  const guard = join(folder, GUARD_FILE)
  try {
    await mkdir(dirname(variant), { recursive: true })
    await saveDesign(requestContext(engine, Access.parse({})), guardDesign(experiment, leader.variant), guard)
    await writeTextFile(variant, variantText(experiment, leader.variant), { isNew: true })
  } catch (error) {
    throw new InputError(
      `${messageOf(error)} The results are stored: turnscope compare --resume ${experiment.id} --ship FOLDER`,
    )
  }
  const places = { variant, guard, fullVariant: resolve(variant), server: serverOf(experiment) ?? SERVER_PLACEHOLDER }
  const ways = waysToShip(experiment, report, leader.variant, places)
  const texts = ways.map(({ name, about, cautions, lines }) => `${name}: ${[about, ...cautions].join(' ')}\n\n${lines}`)
  return { json: { variant, guard, ways }, text: [`Wrote ${variant} and ${guard}.`, ...texts].join('\n\n') }
}
