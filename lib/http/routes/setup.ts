import { z } from 'zod'
import type { McpStatus } from '../../tools/mcp/status'
import { LANGUAGES } from '../../export/code/language'
import { ModelChoice } from '../../scenario/model-schema'
import { Scenario } from '../../scenario/scenario'
import { CountedTool, type ToolContract } from '../../scenario/tool'
import { Access } from '../../engine/access-schema'
import type { SetupPreview } from '../../engine/setup/preview-setup'
import { type ServerOutcome, ServerRequest, StatusQuestion } from '../../engine/setup/servers'
import { CompletionQuestion, ItemQuestion, LibraryQuestion } from '../../engine/setup/server-library'
import type { LibraryItem, LibraryParts } from '../../tools/mcp/library'
import type { SentTool } from '../../engine/setup/tools'
import { internal, type RouteTable } from '../route-spec'

const ModelQuestion = z.strictObject({ model: ModelChoice, access: Access })

export const SETUP_ROUTES = {
  'POST /api/preview': {
    summary: "Gives a scenario's catalog and prompt as a run would begin with them",
    role: 'learner',
    body: z.strictObject({ scenario: Scenario, access: Access }),
    ...internal<SetupPreview>(),
  },
  'POST /api/code': {
    summary: "Writes a scenario as a small agent on its provider's official SDK",
    role: 'learner',
    body: z.strictObject({ scenario: Scenario, language: z.enum(LANGUAGES), reference: z.string(), access: Access }),
    ...internal<{ code: string }>(),
  },
  'POST /api/models': {
    summary: 'Asks a provider which models it has',
    role: 'learner',
    body: ModelQuestion,
    ...internal<{ models: string[] }>(),
  },
  'POST /api/models/test': {
    summary: 'Makes one small call to a model, and says how long it took',
    role: 'learner',
    body: ModelQuestion,
    ...internal<{ ms: number }>(),
  },
  'GET /api/tools/builtins': {
    summary: 'Lists the built-in tools',
    role: 'learner',
    ...internal<{ tools: ToolContract[] }>(),
  },
  'POST /api/tools/sent': {
    summary: "Shows a tool as it stands in a request to a model's provider",
    role: 'learner',
    body: z.strictObject({ model: ModelChoice, tool: CountedTool, allowlist: z.array(z.string()) }),
    ...internal<SentTool>(),
  },
  'POST /api/servers': {
    summary: 'Gives the state of the connections to some MCP servers, and starts none',
    role: 'learner',
    body: StatusQuestion,
    ...internal<{ statuses: McpStatus[] }>(),
  },
  'POST /api/servers/actions': {
    summary: 'Connects to an MCP server, disconnects from it or begins to sign in',
    role: 'learner',
    body: ServerRequest,
    ...internal<ServerOutcome>(),
  },
  'POST /api/servers/library': {
    summary: "Lists an MCP server's resources with their templates, or its prompts",
    role: 'learner',
    body: LibraryQuestion,
    ...internal<{ items: LibraryItem[] }>(),
  },
  'POST /api/servers/library/open': {
    summary: 'Reads a resource of an MCP server, or gets one of its prompts',
    role: 'learner',
    body: ItemQuestion,
    ...internal<{ parts: LibraryParts }>(),
  },
  'POST /api/servers/library/complete': {
    summary: 'Gives the values that an MCP server suggests for an argument of a template or prompt',
    role: 'learner',
    body: CompletionQuestion,
    ...internal<{ values: string[] }>(),
  },
  'POST /api/servers/signed-in': {
    summary: 'Finishes signing in to an MCP server, with the query of the OAuth redirect',
    role: 'learner',
    body: z.strictObject({ query: z.string() }),
    ...internal<{ name: string }>(),
  },
} satisfies RouteTable
