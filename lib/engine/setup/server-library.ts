import { z } from 'zod'
import { InputError } from '../../base/input-error'
import { McpServer } from '../../scenario/tool'
import type { LibraryItem, LibraryParts } from '../../tools/mcp/library'
import type { Use } from '../../tools/mcp/session'
import { Access } from '../access-schema'
import { redactorFor, type RequestContext } from '../engine'
import { openGate } from '../gate/open-gate'

const OfServer = z.strictObject({ name: z.string(), server: McpServer, access: Access })

export const LibraryQuestion = OfServer.extend({ list: z.enum(['resources', 'prompts']) })
export const ItemQuestion = OfServer.extend({
  item: z.strictObject({
    kind: z.enum(['resource', 'template', 'prompt']),
    id: z.string(),
    values: z.record(z.string(), z.string()),
  }),
})
export const CompletionQuestion = ItemQuestion.extend({ argument: z.string() })

/** The MCP client is loaded only once a server is used. */
async function askServer<Result>(
  context: RequestContext,
  { name, server }: z.infer<typeof OfServer>,
  choose: (library: typeof import('../../tools/mcp/library')) => Use<Result>,
): Promise<Result> {
  const opened = (await openGate(context)).server(name, server)
  const redactor = redactorFor(context, [{ servers: { [name]: server }, tools: [] }])
  const work = choose(await import('../../tools/mcp/library'))
  const result = await opened.use(work).catch((error: unknown) => {
    throw error instanceof InputError ? new InputError(redactor.redact(error.message).value) : error
  })
  return redactor.redact(result, { shapes: false }).value
}

export const listLibrary = (
  context: RequestContext,
  question: z.infer<typeof LibraryQuestion>,
): Promise<LibraryItem[]> =>
  askServer(context, question, (library) => (question.list === 'prompts' ? library.listPrompts : library.listResources))

export const openLibraryItem = (
  context: RequestContext,
  question: z.infer<typeof ItemQuestion>,
): Promise<LibraryParts> =>
  askServer(context, question, (library) => (client, options) => library.openItem(client, question.item, options))

export const suggestValues = (
  context: RequestContext,
  question: z.infer<typeof CompletionQuestion>,
): Promise<string[]> =>
  askServer(
    context,
    question,
    (library) => (client, options) => library.completeArgument(client, question.item, question.argument, options),
  )
