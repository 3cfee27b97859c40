import { allowlistOf, isApprovalMandatory } from '../../guards/allowlist'
import { identityValues } from '../../guards/check-call'
import { portableSchema } from '../../models/request/portable-schema'
import { identityOf } from '../../scenario/identity'
import type { Scenario } from '../../scenario/scenario'
import { type DefinedTool, isPersonal, type McpServer, type ToolContract } from '../../scenario/tool'
import { partsOf } from '../../tools/config/secret-references'
import { BY_HAND, HTTP, JAVASCRIPT, MCP, SUB_AGENT } from './answers'
import { APPROVE, FAIL } from './frame'
import type { Language } from './language'
import { Expression, literal, quoted, type Value, variable } from './literal'
import { camelCase, type Snippet } from './snippet'

/** What a program is written from, and what it has been found to need so far. */
export interface Writing {
  scenario: Scenario
  catalog: ToolContract[]
  language: Language
  /** Each built-in tool as a function of its name. */
  samples: Record<string, Snippet>
  /** A tool's name as every provider takes it. */
  sentName: (name: string) => string
  snippets: Snippet[]
  variables: Set<string>
  /** The recorded results of tools that are answered by hand, by the tool's name. */
  recorded: Map<string, Value>
}

/** A text whose `${NAME}` references are read from the environment. */
function withVariables({ language, variables }: Writing, text: string, inUrl = false): Value {
  const encode = (code: string) => (language === 'python' ? `quote(${code}, safe="%")` : `encodeURIComponent(${code})`)
  const parts = partsOf(text).map((part) => {
    if (typeof part === 'string') return quoted(part)
    variables.add(part.name)
    return inUrl ? encode(variable(part.name, language)) : variable(part.name, language)
  })
  return new Expression(parts.join(' + ') || '""')
}

/** How to reach a server or an address. */
export function reachOf(writing: Writing, server: McpServer): Record<string, Value | undefined> {
  const read = (text: string) => withVariables(writing, text)
  const readAll = (values: Record<string, string>) =>
    Object.fromEntries(Object.entries(values).map(([key, text]) => [key, read(text)]))
  if ('url' in server) return { url: withVariables(writing, server.url, true), headers: readAll(server.headers) }
  const { command, args, env, cwd } = server
  return { command: read(command), args: args.map(read), env: readAll(env), cwd: cwd && read(cwd) }
}

function runOf(writing: Writing, tool: ToolContract): string {
  const { scenario, catalog, language, samples, snippets, sentName } = writing
  const isPython = language === 'python'
  const returning = (code: string) => (isPython ? `lambda args: ${code}` : `(args) => ${code}`)
  const args = new Expression('args')
  const calling = (snippet: Snippet, name: string, ...values: (Value | undefined)[]) => {
    snippets.push(snippet)
    const called = isPython ? name : camelCase(name)
    return returning(`${called}(${values.map((value = null) => literal(value, language)).join(', ')})`)
  }
  const { kind, name, server } = tool.source
  if (isPersonal(tool) && !identityOf(scenario) && (scenario.checks.identity || kind === 'builtin'))
    return calling(FAIL, 'fail', 'no_identity', 'This tool uses personal data, and nobody is signed in.')
  if (server !== undefined && Object.hasOwn(scenario.servers, server))
    return calling(MCP, 'call_mcp', server, name, args)

  const isDefined = kind !== 'builtin' && kind !== 'mcp'
  const answer: DefinedTool['answer'] | undefined = scenario.tools.find(
    (each) => isDefined && each.name === name,
  )?.answer
  switch (answer?.kind) {
    case 'canned':
      return returning(isPython ? literal(answer.result, language) : `(${literal(answer.result, language)})`)
    case 'javascript':
      return calling(JAVASCRIPT, 'run_script', answer.code, args)
    case 'http': {
      const { url, headers } = reachOf(writing, { url: answer.url, headers: answer.headers })
      return calling(HTTP, 'http_request', answer.method, url, headers, args)
    }
    case 'hand':
      writing.recorded.set(name, answer.recorded ?? [])
      return calling(BY_HAND, 'by_hand', name, new Expression(`RECORDED[${quoted(name)}]`), args)
    case 'agent':
      return calling(
        SUB_AGENT,
        'sub_agent',
        answer.system,
        allowlistOf(catalog, scenario, answer.tools).map(sentName),
        args,
      )
    case undefined: {
      const sample = samples[name]
      if (!sample) throw new Error(`The built-in tool ${name} has no code.`)
      snippets.push(sample)
      return isPython ? name : camelCase(name)
    }
  }
}

/** A tool's entry in the program's list: what the model is sent, what is checked, and what runs. */
export function toolCode(writing: Writing, tool: ToolContract): Value {
  const { scenario } = writing
  const asks = isApprovalMandatory(tool, scenario) || (tool.effect === 'consequential' && scenario.checks.approval)
  if (asks) writing.snippets.push(APPROVE)
  const identity = scenario.checks.identity && isPersonal(tool) && identityOf(scenario)
  return {
    name: writing.sentName(tool.name),
    description: tool.description,
    parameters: portableSchema(tool.parameters),
    identity: identity ? identityValues(tool, identity) : undefined,
    approve: asks ? new Expression('approve') : undefined,
    run: new Expression(runOf(writing, tool)),
  }
}
