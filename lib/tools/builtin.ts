import { z } from 'zod'
import { JsonObject } from '../base/content-schema'
import { mayRead, type Person } from '../scenario/person'
import { identityOf, personOf } from '../scenario/identity'
import type { ToolContract } from '../scenario/tool'
import { DEFAULT_TERMS } from '../scenario/default-terms'
import { errorResult, type Tool, type ToolContext, type ToolResult } from './tool'

type Declaration<Shape extends z.ZodRawShape> = Pick<ToolContract, 'name' | 'description'> &
  Partial<Omit<ToolContract, 'parameters' | 'source'>> & { args: Shape }

type Args<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>

function contractOf({ args, ...declared }: Declaration<z.ZodRawShape>): ToolContract {
  const { $schema: _, ...parameters } = JsonObject.parse(z.toJSONSchema(z.object(args), { io: 'input' }))
  const source = { kind: 'builtin', name: declared.name } as const
  return { ...DEFAULT_TERMS, effect: 'read-only', timeoutSeconds: 2, retries: 1, ...declared, parameters, source }
}

/** A tool of our own: read-only unless it says otherwise. With the schema check off, bad arguments make it throw. */
export function builtin<Shape extends z.ZodRawShape>(
  declared: Declaration<Shape>,
  run: (args: Args<Shape>, context: ToolContext) => ToolResult | Promise<ToolResult>,
): Tool {
  const schema = z.object(declared.args)
  return { contract: contractOf(declared), run: (given, context) => run(schema.parse(given), context) }
}

const user = z.string().optional().describe('Leave this out: it is filled in with the signed-in user.')

/**
 * A built-in tool over one person's data. It does not rely on the loop having set `user`: it checks for itself that the
 * signed-in person may read that user's data.
 */
export function personalBuiltin<Shape extends z.ZodRawShape>(
  declared: Declaration<Shape>,
  run: (args: Args<Shape>, owner: Person, context: ToolContext) => ToolResult,
): Tool {
  const errors = ['no_identity', 'forbidden', declared.errors].filter(Boolean).join(', ')
  const schema = z.object(declared.args)
  return {
    contract: contractOf({ ...declared, args: { ...declared.args, user }, identity: { user: 'user' }, errors }),
    run(given, context) {
      const { scenario } = context
      if (!given.user) return errorResult('no_identity', `${declared.name} needs to know whose data to use.`)
      const owner = personOf(scenario, given.user)
      if (!owner || (scenario.checks.toolScope && !mayRead(identityOf(scenario), owner)))
        return errorResult('forbidden', `The signed-in user has no access to data of ${JSON.stringify(given.user)}.`)
      return run(schema.parse(given), owner, context)
    },
  }
}
