import { priceOf } from '../../cost/prices/price-of'
import { preview } from '../../base/format'
import { InputError, messageOf } from '../../base/input-error'
import { type ModelChoice, modelName } from '../../scenario/model'
import { shuffled } from '../random'
import { answersOf, type Case } from './case'
import { checkRules } from './check-args'
import { DISTRACTORS } from './distractors'
import { lineUpFile, lineUpVariant, triedTool } from './line-up'
import { knownAs, type Selection, type SelectionRequest, type TriedCatalog, type SelectionVariant } from './selection'

/** Whoever read the cases from a file can say where in it this one is. */
export class CaseError extends InputError {
  constructor(
    readonly place: number,
    readonly problem: string,
  ) {
    super(`Case ${place + 1} ${problem}`)
  }
}

/** Each case with its tools under their first names. A mistyped name or check would fail every attempt, so it is refused. */
function checkedCases(cases: Case[], catalogs: TriedCatalog[]): Case[] {
  const tools = catalogs.flatMap((catalog) => catalog.tools)
  const shared = new Map(tools.toReversed().map((tool) => [tool.name, knownAs(tool)]))
  return cases.map((given, index) => {
    const names = given.catalog ? new Map(given.catalog.map(({ name }) => [name, name])) : shared
    const refuse = (problem: string) => new CaseError(index, `("${preview(given.prompt, 40)}") ${problem}`)
    const firstName = ({ name }: { name: string }) => {
      const found = names.get(name)
      if (found !== undefined) return found
      const hint = /[,;\s]/.test(name)
        ? 'Write "a | b" for either tool, or "a + b" for both.'
        : `The tools are ${preview([...names.keys()].toSorted().join(', '), 300)}.`
      throw refuse(`expects "${name}", which is not among the tools that are sent. ${hint}`)
    }
    const answers = answersOf(given)
    const tool = answers.map((calls) => calls.map(firstName).join(' + ') || 'none').join(' | ')
    const { args = {} } = given
    if (Array.isArray(args) && args.length !== answers.flat().length)
      throw refuse('has a list of argument checks, which needs one for each expected call.')
    try {
      checkRules(args)
    } catch (error) {
      throw refuse(`cannot be used. ${messageOf(error)}`)
    }
    return { ...given, tool }
  })
}

/** Every catalog on every model, without distractors and with them. */
export function variantsOf({ catalogs, models, distractors }: Pick<Selection, 'catalogs' | 'models' | 'distractors'>) {
  const crowds = distractors.length > 0 ? [false, true] : [false]
  const variants: SelectionVariant[] = []
  for (const [model, { choice }] of models.entries())
    for (const distracted of crowds)
      for (const [catalog, { name }] of catalogs.entries()) {
        const here = variants.length
        const baseline = catalog > 0 ? here - catalog : distracted ? here - catalogs.length : model > 0 ? 0 : null
        const words = [name, models.length > 1 && `on ${modelName(choice)}`, distracted && 'with distractors']
        const label = words.filter(Boolean).join(' ')
        const isTaken = variants.some((other) => other.name === label)
        variants.push({ name: isTaken ? `${label} (${here + 1})` : label, catalog, model, distracted, baseline })
      }
  return variants
}

/** Tools that the provider would run are left out, since a trial executes nothing. */
export function triedModel({ hostedTools: _, ...choice }: ModelChoice, now: number) {
  if (choice.provider === 'human') throw new InputError('A trial needs a model. Choose one in the model picker.')
  if (choice.provider !== 'scripted' && !choice.id)
    throw new InputError(`"${modelName(choice)}" names no model. Choose one in the model picker, or write PROVIDER:ID.`)
  return { choice, price: priceOf(choice, now) }
}

/** `own` is what the scenario's tools come to: one catalog, or the original and then the edited one. `varied` are its variants'. */
export function planSelection(
  request: SelectionRequest,
  own: TriedCatalog[],
  varied: TriedCatalog[],
  now: number,
): Selection {
  const { scenario, against, samples, shuffle, seed } = request
  const first = own[0]?.tools ?? []
  const needsCatalog = request.cases.some(({ catalog }) => !catalog)
  if (needsCatalog && first.length === 0)
    throw new InputError('There are no tools to choose from. Add some on the Tools page, or pass --catalog or --mcp.')
  if (!needsCatalog && against.length + varied.length > 0)
    throw new InputError('Every case brings its own tools, so another catalog would change nothing. Leave it out.')
  const catalogs = needsCatalog
    ? [
        ...own,
        ...against.map((other) => lineUpFile(first, other)),
        ...varied.map((other) => lineUpVariant(first, other)),
      ]
    : [{ name: "The cases' own tools", tools: [] }]
  const crowd = request.distractors
  const parts = {
    catalogs,
    models: [scenario.model, ...request.models].map((choice) => triedModel(choice, now)),
    distractors: (typeof crowd === 'number' ? shuffled(DISTRACTORS, seed).slice(0, crowd) : crowd).map(triedTool),
  }
  const { name, system, script, defer } = scenario
  const cases = checkedCases(request.cases, catalogs)
  return { name, system, script, defer, samples, shuffle, seed, cases, ...parts, variants: variantsOf(parts) }
}
