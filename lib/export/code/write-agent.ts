import { shellWord } from '../../base/shell-word'
import { allowlistOf } from '../../guards/allowlist'
import { wireOf } from '../../models/providers'
import { legalNames, TOOL_NAME } from '../../models/request/legal-names'
import { isStandIn } from '../../scenario/model'
import { CLOSE_MCP, MCP, SUB_AGENT } from './answers'
import { type ClientCode, clientCode } from './client'
import { MAIN, OBSERVE } from './frame'
import { PROGRAMS } from './language'
import { FALLBACK_ITERATIONS, leftOutOf } from './left-out'
import { comment, constant, Expression, literal, quoted, type Value } from './literal'
import { LOOPS } from './loops'
import { importsOf, withNeeds, withoutImports } from './snippet'
import { reachOf, toolCode, type Writing } from './tool-code'

export interface AgentSource extends Pick<Writing, 'scenario' | 'catalog' | 'language' | 'samples'> {
  /** What `record --scripted` takes to find this scenario. */
  reference: string
  /** Anything else that the program lacks, such as the tools of a server that did not answer. */
  leftOut: string[]
}

function howToRun({ scenario, language, reference }: AgentSource, client: ClientCode, variables: string[]): string[] {
  const { start } = PROGRAMS[language]
  const set = variables.length > 0 ? [`It reads ${variables.join(', ')} from the environment.`] : []
  if (isStandIn(scenario.model))
    return [
      `  turnscope record --scripted ${shellWord(reference)} -- ${start}`,
      '',
      'That needs no key: the scripted model answers, which follows rules and is not an AI.',
      'For a real model, name it in SETTINGS and set OPENAI_API_KEY. Then:',
      '',
      `  ${start} "YOUR MESSAGE"`,
      ...set,
    ]
  const assigned = Object.entries(client.recordWith).map(([name, value]) => `${name}=${shellWord(value)} `)
  return [`  ${start} "YOUR MESSAGE"`, '', ...set, `To record it: ${assigned.join('')}turnscope record -- ${start}`]
}

/** The lists of tools, and of the servers that they call. */
function toolLists(writing: Writing): string[] {
  const { scenario, catalog, language, snippets } = writing
  const own = new Set(allowlistOf(catalog, scenario))
  const lent = new Set(
    scenario.tools.flatMap(({ answer }) =>
      answer.kind === 'agent' ? allowlistOf(catalog, scenario, answer.tools) : [],
    ),
  )
  const list = (name: string, isListed: (tool: string) => boolean) => {
    const entries = catalog.filter((tool) => isListed(tool.name)).map((tool) => toolCode(writing, tool))
    return constant(language === 'python' ? name : `${name}: Tool[]`, entries, language)
  }
  const lists = [list('TOOLS', (name) => own.has(name))]
  if (snippets.includes(SUB_AGENT)) lists.push(list('AGENT_TOOLS', (name) => lent.has(name) && !own.has(name)))
  if (snippets.includes(MCP)) {
    // Each is a function, so that a variable is needed only once its server is.
    const servers = Object.entries(scenario.servers).map(([name, server]) => {
      const reach = literal(reachOf(writing, server), language)
      return [name, new Expression(language === 'python' ? `lambda: ${reach}` : `() => (${reach})`)] as const
    })
    lists.push(constant('SERVERS', Object.fromEntries(servers), language))
  }
  if (writing.recorded.size > 0) lists.push(constant('RECORDED', Object.fromEntries(writing.recorded), language))
  return lists
}

/** A scenario as one program on its provider's SDK. Its texts appear only in string literals and one-line comments. */
export function writeAgent(given: AgentSource): string {
  const { scenario, catalog, language } = given
  const { sent } = legalNames(
    catalog.map(({ name }) => name),
    TOOL_NAME,
  )
  const sentName = (name: string) => sent.get(name) ?? name
  const writing: Writing = { ...given, sentName, snippets: [], variables: new Set(), recorded: new Map() }
  const lists = toolLists(writing)
  const snippets = withNeeds(writing.snippets)
  const client = clientCode(scenario.model, language)
  const loop = LOOPS[wireOf(scenario.model)]
  const pieces = [loop, OBSERVE, ...snippets].map((snippet) => snippet[language])
  const readsEnvironment = language === 'python' && client.code.includes('os.environ')
  const { lines, packages } = importsOf(readsEnvironment ? [...pieces, 'import os'] : pieces, language)

  const leftOut = [...given.leftOut, ...leftOutOf(scenario), ...snippets.flatMap((snippet) => snippet.leftOut ?? [])]
  // Python reads an encoding from the first two lines, so the scenario's name comes after them.
  const header = [
    `An agent on the ${client.sdk} SDK, written by Turnscope. It is yours to change.`,
    '',
    `The scenario is ${quoted(scenario.name)}. To run it:`,
    '',
    `  ${PROGRAMS[language].install} ${packages.join(' ')}`,
    ...howToRun(given, client, [...new Set([client.keyVariable ?? [], ...writing.variables].flat())]),
    '',
    'Left out, of what the playground does:',
    ...[...new Set(leftOut)].map((sentence) => `- ${sentence}`),
  ]
  const { iterations } = scenario.caps
  const settings = {
    MAX_ITERATIONS: iterations === 'none' ? FALLBACK_ITERATIONS : iterations,
    SYSTEM: scenario.system,
    MESSAGE: scenario.samples[0] ?? 'Hello.',
  }
  const constants = (values: Record<string, Value>) =>
    Object.entries(values).map(([name, value]) => constant(name, value, language))
  const data = constants(
    Object.fromEntries(snippets.flatMap((snippet) => Object.entries(snippet.data?.(scenario) ?? {}))),
  )
  const ending = snippets.includes(MCP) ? [MAIN, CLOSE_MCP] : [MAIN]
  const blocks = [
    [...header.map((line) => comment(line, language)), '', ...lines, '', client.code, ...constants(settings)].join(
      '\n',
    ),
    ...pieces.map(withoutImports),
    ...lists,
    data.length > 0 && [comment('What the tools above read.', language), ...data].join('\n'),
    ending.map((snippet) => snippet[language]).join('\n'),
  ]
  return `${blocks.filter(Boolean).join(language === 'python' ? '\n\n\n' : '\n\n')}\n`
}
