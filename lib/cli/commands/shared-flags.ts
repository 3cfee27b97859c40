import { type Command, Option } from 'commander'
import { DEFAULT_POLICY, POLICY_FORMS } from '../../policies/policy'

export const repeatable = (value: string, earlier: string[] = []) => [...earlier, value]
export const names = (value: string, earlier: string[] = []) => [
  ...earlier,
  ...value.split(',').flatMap((name) => name.trim() || []),
]

export const serverFlags = (command: Command): Command =>
  command
    .optionsGroup('Tools:')
    .option('--mcp <command|url>', "add an MCP server's tools (repeatable)", repeatable)
    .option('--mcp-config <file>', 'add the servers of an mcpServers file (repeatable)', repeatable)
    .option('--header <header>', '"Name: value" for --mcp addresses (repeatable)', repeatable)
    .option('--env <name[=value]>', 'a variable for --mcp commands (repeatable)', repeatable)

export const deferFlags = (command: Command): Command =>
  command
    .option('--defer', 'send a search tool in place of the tools, and then those that it finds')
    .option('--keep <a,b>', 'defer all tools but these', names)

/** For the commands that stand between someone else's agent and its model or tools. `variantFrom` reads them. */
export const variantFlags = (command: Command): Command =>
  command
    .optionsGroup('What to change:')
    .option('--variant <file>', 'apply a variant file')
    .option('--policy <[tool=]policy>', `what the model is shown of a result: ${POLICY_FORMS} (repeatable)`, repeatable)

/** What a model is given: for `run`, `trial` and `compare`. */
export function setupFlags(command: Command): Command {
  command
    .option('--system <text>', 'the system prompt')
    .option('--trust', 'agree to the commands and addresses in a scenario file or stored run')
    .optionsGroup('Model:')
    .option(
      '--model <provider:id>',
      'openai, openai-chat, anthropic, google, vertex, azure, compatible or a preset; or plain "scripted"',
    )
    .option('--base-url <url>', "the provider's address, up to and including its version")
    .option('--cache <5m|1h>', "turn on Claude's prompt cache, at Anthropic or OpenRouter")
    .option('--hosted-tool <a,b>', 'provider-run tools: web-search, code-execution', names)
    .option(
      '--data-store <name>',
      'let a vertex model search this Vertex AI Search data store (repeatable)',
      repeatable,
    )
    .option('--price <in,out>', 'US dollars per million tokens, in place of the known price')
  return deferFlags(serverFlags(command))
    .option(
      '--catalog <file>',
      'add the tools of a catalog file, read-only and with a canned result (repeatable)',
      repeatable,
    )
    .option('--read-only <a,b|all>', 'declare tools read-only where their server does not', names)
    .optionsGroup('Scope:')
    .option('--user <id>', 'the signed-in person')
    .option('--tenant <name>', "that person's tenant")
    .option('--role <name>', "that person's role")
    .option('--segment <name>', "that person's segment")
    .option('--surface <name>', 'where the person is, such as chat or voice')
    .option(
      '--identity-arg <name>',
      "write the signed-in person's id into this argument of every tool (repeatable)",
      names,
    )
    .option('--allow <a,b>', 'the only tools that the model may see and call', names)
}

/** How a turn goes once tools are called: for `run` and `compare`. */
export const turnFlags = (command: Command): Command =>
  command
    .optionsGroup('Calls:')
    .option('--timeout <seconds>', 'the timeout of every tool')
    .option('--retries <number>', 'the retry budget of every read-only tool')
    .option(
      '--fault <tool:kind[:value]>',
      'throw, hang, slow, fail-first, flaky, empty, huge or plant (repeatable)',
      repeatable,
    )
    .addOption(
      new Option('--approve <all|none>', 'answer approvals (default: ask on a terminal, otherwise deny)').choices([
        'all',
        'none',
      ]),
    )
    .optionsGroup('Caps and checks:')
    .option('--max-iterations <number|none>', 'the most iterations in a turn (default 8)')
    .option(
      '--max-tokens <number|none>',
      'the most tokens in a turn (default none, or 500000 for a model with no price)',
    )
    .option('--max-cost <usd|none>', 'the most that a turn may cost (default 1)')
    .option('--max-seconds <number|none>', 'the longest that a turn may take (default 300)')
    .option('--max-failures <number>', 'failures of one call before it is refused (default 2)')
    .option(
      '--policy <[tool=]policy>',
      `what the model is shown of a result: ${POLICY_FORMS}; default ${DEFAULT_POLICY} (repeatable)`,
      repeatable,
    )
    .option('--off <a,b>', 'turn checks off', names)
    .option('--on <a,b>', 'turn checks on', names)
    .option('--cheaper <provider:id>', 'a model that takes over when half the budget is spent')

/** The flags that `trial` and `compare` share. */
export const experimentFlags = (command: Command): Command =>
  command
    .optionsGroup('The experiment:')
    .option('--estimate', 'print the expected cost and send nothing')
    .option('--spend <usd|none>', 'the limit for all attempts together (default 5)')
    .option('--spend-tokens <number|none>', 'that limit for models with no price (default 2000000)')
    .option('--concurrency <number>', 'the most attempts at once (default 4)')
    .option('--resume <id>', 'run what a stored experiment has left, provider failures included')
    .option(
      '--out <file>',
      'write the results to a .html, .csv, .json, .md or JUnit .xml file (repeatable)',
      repeatable,
    )
    .option('--everything', "include the scenario's data and private text in a .json file")
