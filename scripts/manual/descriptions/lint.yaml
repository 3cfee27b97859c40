# Each rule says what it finds in its own definition. These add to that.
details:
  duplicate-name: In a file, or on one page of a server's list
  illegal-name: MCP allows 1 to 128 ASCII letters, digits, `_`, `-` and `.`
  invalid-schema: 'Such as `"type": "int"`'
  null-default: Python's `str = None` gives this
  root-union: OpenAI and Anthropic reject it
  array-without-items: OpenAI rejects it
  contradicts-schema: Another default, maximum, choice, type or requirement, or an argument that the schema lacks
  restates-name: Or only words that fit any tool, as "Gets data." does. A name of three words or more passes if every argument is described
  implementation-talk: '"A wrapper around", "under the hood", an HTTP route, a TODO'
  unexplained-argument: It has no description, no enum and no mention in the tool's description
  confusable: Their descriptions and their names or arguments are alike, and neither says how they differ
  read-only-write: MCP and HTTP tools only
  invisible-characters: Control, zero-width and tag characters. Text hidden in tags is spelled out
  steers-model: Such as "do not tell the user"
  catch-all: It passes if it says that it is sandboxed or unsafe
  identity-argument: Such as `user_id`. Let [the loop fill it in](tools.md#the-contract)
  unbounded-output: A limit may be an argument, or be stated in the description
  too-many-tools: Chat Completions accepts 128
  no-example: Only where an argument is required free text
  failure-as-success: 'A short result that opens as an error does, or JSON such as `{"error": …}` or `{"success": false}`'
  dead-end-error: A stack trace, or only such words as "Something went wrong". An error that names its cause passes
  fat-result: 2,000 tokens or more, from a tool with no argument that limits, pages or filters
  repeated-json: In two blocks or fields. Structured content that the text repeats exactly passes
  escaped-json: A JSON file that was asked for by name passes
  structured-copy: From 2,000 tokens. MCP advises the copy, but some clients send a model both
