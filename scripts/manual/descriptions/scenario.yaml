top:
  version: The version of this format
  name: Shown in lists
  description: Shown in lists
  system: The system prompt
  samples: Sample messages. The first is the default message
  model: '`PROVIDER:ID`, or [an object with settings](models.md#settings)'
  cheaper: A model that takes over once `afterShare` (default 0.5) of the turn's token or cost cap is spent
  script: Rules for [the scripted model](scripted-model.md)
  people: '[The people](#people) who can be signed in'
  user: The id of the signed-in person. By default nobody is signed in
  identity: With `sign-in`, a team server takes `user`, and that person's role and tenant, from whoever is signed in
  surface: Where the signed-in person is, such as `chat` or `voice`
  allow: The allowlist. By default every tool is allowed
  policy: '[Access rules](#access-rules), which narrow the allowlist'
  builtins: Names of [built-in tools](#built-in-tools)
  tools: '[Tools defined in the file](#defined-tools)'
  servers: '[MCP servers](#mcp-servers), by name'
  overrides: '[Changes to tools](#overrides), by name'
  defer: '[Puts the tools behind a search](tool-search.md): `true`, or `keep` and `limit`'
  identityArgs: Every tool with an argument of one of these names is personal, and gets the user id in it
  instructions: '`off` lists the servers whose [instructions](tools.md#instructions) are kept from the model'
  lint: The [lint rules](lint.md) to turn off
  data: '[What the built-in tools read](#data)'
  retrieve: How many of the person's memories that share a word with the message are added to the context pack
  faults: '[Tools to break on purpose](guards.md#faults)'
  caps: '[Limits on one turn](guards.md#caps)'
  checks: '[Checks](guards.md#checks) to turn on or off'
  maxInputTokens: The largest message that the `inputSize` check accepts
  maxEqualFailures: How often the same call may fail before the `repeat` check refuses it
  maxAgentDepth: How deep sub-agents may nest
  observations: The [policy](policies.md) of every tool that has none in `overrides`
model:
  provider: One of [the providers](#providers)
  id: The provider's name for the model
  baseUrl: Replaces the default address, up to and including its version
  temperature: Not sent to the OpenAI and Anthropic models that refuse it
  maxOutputTokens: The limit on one reply, reasoning included
  reasoning: The reasoning effort. By default the provider chooses
  cache: Turns on Claude's prompt cache, at `anthropic` or `openrouter`, for the system prompt and the last message
  hostedTools: '[Provider-run tools](#provider-run-tools)'
  price: 'US dollars per million tokens. Each of `tiers` has the same rates, and `above`: the input tokens past which they apply. `webSearch` is per thousand searches'
people:
  id: What `user` refers to
  name: Shown in the app
  tenant: The person's organisation
  role: People may read their own data. `support` and `admin` may read all of their tenant's
  segment: A group for access rules, such as `minor`
  private: Texts that must not reach anyone who may not read this person's data
policy:
  when: Any of `user`, `tenant`, `role`, `segment` and `surface`, each with one value or a list
  deny: Tools to remove from the allowlist
  only: The only tools to keep on it
  mandatoryApproval: Tools for which every call needs a person's yes
tools:
  effect: &contract Part of [the contract](tools.md#the-contract)
  identity: *contract
  timeoutSeconds: *contract
  retries: *contract
  untrusted: *contract
  name: Sent to the model
  description: Sent to the model
  parameters: The JSON Schema of its arguments. By default it takes none
  declared: The title, annotations and output schema that a catalog file gave it. They are kept for exports and diffs, and the loop ignores them
  answer: How a call is answered, by one of the kinds below
tools.answer:
  canned: Always returns `result`
  hand: 'A person types the result, unless `recorded: [{args, result, isError}]` has one for the same arguments'
  javascript: Runs `code` in [the sandbox](tools.md#javascript-tools)
  http: Sends [a request](tools.md#http-tools)
  agent: Runs [a sub-agent](tools.md#sub-agents) with its own system prompt and tools
servers:
  command: The program to start. No shell is used
  args: Its arguments
  env: Its environment variables
  cwd: Its working folder
  url: The address of a server that is already running, in place of `command`
  headers: Sent to that origin only
  oauth: A client that you registered, for [signing in](tools.md#signing-in)
overrides:
  effect: *contract
  identity: *contract
  timeoutSeconds: *contract
  retries: *contract
  untrusted: *contract
  enabled: '`false` removes the tool'
  agentsOnly: Sends the tool only to the sub-agents that list it
  name: A new name
  description: A new description
  parameterDescriptions: New descriptions, by argument name
  observations: This tool's [policy](policies.md)
data:
  memories: What each person said in earlier chats
  profiles: Facts about each person
  calendar: Entries that repeat weekly
  accounts: Balances, and spending by category
  orders: A shop's orders
  pages: The whole sample web. `{{sample-key}}` in a text becomes a fake key
  server: 'Read-only built-in `tools` to serve over MCP, in memory. With `dies: true` the server closes once it has listed them'
  documents: Text files that everyone in the scenario may search
built-in tools:
  search_memory: '`data.memories`, matched by words'
  get_profile: '`data.profiles`'
  check_calendar: '`data.calendar`'
  calculate: An arithmetic expression
  current_time: The clock
  get_balance: '`data.accounts`'
  spending_table: '`data.accounts`'
  send_payment: '`data.accounts`. The balance changes for the rest of the run'
  run_code: The model's JavaScript, in [the sandbox](tools.md#javascript-tools), for up to 10 seconds
  search_documents: '`data.documents`. Returns passages with their source, line and heading'
  search_information: Four fixed facts
  get_stock_price: Fixed prices for AAPL, GOOGL and MSFT
  get_stock_price_or_null: The same prices, with null in place of an error
  web_search: '`data.pages`'
  fetch_page: '`data.pages`'
  get_order: '`data.orders`'
  track_parcel: '`data.orders`'
  issue_refund: '`data.orders`'
  change_limit: A sample customer's credit limit
  list_files: &project A sample project of four files
  read_file: *project
  read_file_slice: *project
  apply_patch: The sample project. Changes are kept in the run, not on disk
  run_read_only_tests: The sample project, in the sandbox
  request_approval: Nothing. It only asks a person to accept a change
  run_anything: The sample project, in the sandbox
caps:
  iterations: When they are used up, one closing model call follows with tools off, if the other caps allow
  tokens: '`auto` is no cap, or 500,000 for a model with no price, since the cost cap cannot apply to it'
  costUsd: In US dollars
  seconds: Time paused for a person is not counted. This cap also aborts work in flight
checks:
  inputSize: '**Guarantee.** Refuses a message over `maxInputTokens`'
  injection: '**Heuristic.** Refuses a message with a stock English prompt attack, even a quoted one. Misses paraphrases and other languages'
  allowlist: '**Guarantee.** Sends the model only the allowed tools, and refuses a call to any other'
  identity: "**Guarantee.** Overwrites a personal tool's identity arguments with the signed-in person's. Refuses the call if nobody is signed in"
  schema: "**Guarantee.** Refuses arguments that do not fit the tool's JSON Schema. Nothing is coerced, but `multipleOf` allows for binary rounding and a time needs no zone"
  repeat: '**Guarantee.** Refuses a call that has failed `maxEqualFailures` times in this turn with the same arguments, in any key order'
  approval: '**Guarantee.** A consequential call waits for a yes, and runs at most once'
  toolScope: '**Guarantee.** A built-in personal tool reads only what the signed-in person may. It always refuses a call with no identity'
  secrets: "**Heuristic.** Removes key-shaped text from messages, replies and results: vendors' prefixes, and random values or passwords under a secret's name. Spares code, paging tokens and publishable keys. Misses unknown shapes and plain words"
  untrusted: "**Heuristic.** Wraps an untrusted tool's text in markers that call it data, and flags suspected injection. The text cannot close the markers, but a model may still obey it"
  personalData: '**Heuristic.** Masks emails, formatted phone numbers, cards, IBANs and US and UK national ids in results. Off by default, since it changes honest answers'
  leaks: "**Heuristic.** Withholds an answer that holds a secret or another person's private text or data, also while it streams. Misses paraphrases and rounded figures"
  grounding: '**Heuristic.** Flags each figure or citation in the answer that has no source and cannot be derived from sourced figures in one operation (two, from four digits up). It shows that a figure occurs, not that it is used rightly'
faults:
  throw: Throws without running
  hang: Never answers
  slow: Starts late
  fail-first: Throws on its first calls in the run, counting the loop's retries
  flaky: Throws at that rate, on the same calls for the same seed
  empty: Runs, and returns nothing
  huge: Runs, and adds filler to its result
  plant: Runs, and adds the text to its result. `{{sample-key}}` becomes a fake key
script:
  asks: '[Sentence templates](#templates). One must account for every word, number and sign of the message, in only one way'
  followUp: More `asks`, which count only when the previous answer matches the pattern `after`
  phrases: Named parts of templates, which a template uses as `<name>`
  message: A pattern that may match anywhere, such as `weather in (?<city>\w+)`. The rest of the message is ignored, even a "not"
  related: Words that `fits` counts as if the message had them
  rules: '[What to do](#rules)'
script.rules:
  when: '[Conditions](#conditions) that must all hold'
  hosted: Written stand-ins for provider-run tools. They are labelled as such
  say: The text to reply with
  call: The tools to ask for. `args` given as a string is sent unchanged, so a rule can send broken JSON
script.rules.when:
  knows: A retrieved memory or a successful observation of any turn matches this pattern
  saw: "`TOOL: PATTERN`. The tool's latest observation in this turn is a success that matches"
  failed: "`TOOL: PATTERN`. The tool's latest observation in this turn is an error that matches"
  calls: '`TOOL: N`. The tool has been asked for exactly N times in this turn'
  offered: '`TOOL: true`. The model was sent the tool; with `false`, it was not'
  system: The system prompt matches this pattern
  fits: Of the tools sent, this one's description shares the most words with the message
  if: A comparison of values is true, such as `price >= target`
