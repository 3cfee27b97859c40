top:
  version: The version of this format
  name: Shown in lists and reports
  scenario: "[A scenario](scenario.md) written out, a scenario's id, or on the command line a path relative to this file"
  command: '[Your own agent](#your-own-agent), in place of `scenario`: a program and its arguments'
  scripted: A scenario, as above, whose [script](scripted-model.md) answers the command in every provider's place. It needs no key
  fresh: '[Starts the MCP servers anew](#fresh-state) for each attempt. On by default if a server names `{dir}`'
  setup: A command to run before each attempt
  env: 'Variables for `command`, `setup` and `run`, beside those that they inherit. `${NAME}` is a secret'
  cwd: The folder that they run in, such as `{dir}`. By default the one where Turnscope was started
  caps: 'For each attempt of `command`: `seconds` (default 300, also for `setup` and `run`), and `iterations` and `costUsd`, which are off unless given'
  tasks: '[What to ask](#tasks)'
  reserve: More tasks, which run only when [the verdict](#the-verdict) asks for them
  expect: '[Checks](#checks) for every task'
  variants: '[What to vary](#variants). The first is the baseline'
  repeats: How many attempts each task gets under each variant
  acceptableLoss: The percentage points of success that a variant may lose and still ship. Default 5
  judge: The model for `judge` checks, as `PROVIDER:ID`. By default the experiment's model judges
  model: Replaces the scenario's [model](models.md#settings)
tasks:
  message: The user's message
  earlier: Messages to send first, as turns of the same run. They are billed with the task
  expect: "This task's own [checks](#checks)"
  from: The id of the run that the task was made from
  scenario: "This task's own prompt and tools. The model is always the experiment's"
  changes: "In place of `scenario`: only the keys in which its own differs from the experiment's, such as `system` or `caps`"
  recorded: "`TOOL: [{args, result, isError}]`. This task's frozen results, in place of the scenario's"
variants:
  name: Shown in reports. By default it lists what the variant changes
  policy: "[Policies](policies.md), each `POLICY` or `TOOL=POLICY`. One for all tools replaces the scenario's policies for single tools"
  tools: The allowlist. In a scenario with no server, a missing built-in tool is added
  overrides: "Laid over the scenario's [overrides](scenario.md), key by key: a tool's name, description and arguments' descriptions"
  system: Replaces the system prompt
  servers: Replaces all of the scenario's MCP servers
  command: Replaces the experiment's `command`
  env: Variables for the command, beside those that it inherits
  defer: '[Puts the tools behind a search](tool-search.md). `false` sends them all'
  retries: The retry budget of every read-only tool
  faults: "Replaces the scenario's [faults](guards.md#faults). `[]` is none"
  model: "Another model. One from the same provider keeps the scenario's address"
expect:
  text: The answer contains this, ignoring case and spacing
  pattern: The answer matches this regular expression, ignoring case. One that runs for a second stops the experiment
  number: 'The answer contains this number. `1234.5` matches `$1,234.50` but not `11234.5`. The decimal sign is a point'
  within: The tolerance of `number`
  called: This tool ran
  notCalled: The model never asked for this tool
  order: These tools ran in this order. Other calls may come before, between and after them
  calledWith: 'The tool ran with these arguments, and maybe more. They take [the rules of a case](selection-trials.md#argument-checks), such as `$contains`'
  maxCalls: 'The model asked for at most this many calls: a number for all tools, or `{tool, count}` for one'
  stop: The turn ended for this [stop reason](guards.md#stop-reasons), or one of a list. Default `answered`, so a closing answer after a cap fails
  after: The tool, run on the state that the attempt left, succeeds and matches `pattern`. It need not be on the allowlist, and faults spare it
  exit: The command exited with this status, or one of a list. Default 0
  run: This command, such as your tests, exits with 0 after the attempt
  judge: A model says that the answer meets this criterion. It sees the message and the answer, never the variant, and is asked only once all other checks pass
