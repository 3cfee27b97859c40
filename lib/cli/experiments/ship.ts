import { existsSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { InputError, messageOf } from '../../base/input-error'
import { Access } from '../../engine/access'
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
import { ask, hasTerminal } from '../terminal/ask'
import { note } from '../terminal/printed'

async function writeNew(file: string, text: string): Promise<void> {
  await writeFile(file, text, { flag: 'wx' }).catch((error: unknown) => {
    throw new InputError(`Cannot write ${file} as a new file: ${messageOf(error)}`)
  })
}

/** Says first what it holds of stored runs, and on a terminal waits for a yes. */
export async function saveDesign(context: RequestContext, design: Design, file: string): Promise<void> {
  const [text, warning] = [designFile(context, design), runDataWarning(design)]
  if (warning) note(warning)
  if (warning && hasTerminal() && !/^y(es)?$/i.test((await ask(`Write ${file}? [y/N]: `))?.trim() ?? ''))
    throw new InputError('Nothing was written.')
  await writeNew(file, text)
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
  const [variant, guard] = [join(folder, VARIANT_FILE), join(folder, GUARD_FILE)]
  try {
    await mkdir(dirname(variant), { recursive: true })
    await saveDesign(requestContext(engine, Access.parse({})), guardDesign(experiment, leader.variant), guard)
    await writeNew(variant, variantText(experiment, leader.variant))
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
