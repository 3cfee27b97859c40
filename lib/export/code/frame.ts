import { type Snippet, source } from './snippet'

/** What stands between the model's request and a tool, whatever the provider. */
export const OBSERVE: Snippet = {
  python: source`
import json
import sys
import jsonschema

class Failure(Exception):
    """An error with a code to match and a sentence to read: Failure(code, message)."""


def as_text(value):
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def observe(tools, name, args):
    """Checks one call and runs it. An error is data: the model reads it, and can try something else."""
    try:
        tool = next((tool for tool in tools if tool["name"] == name), None)
        if not tool:
            raise Failure("unknown_tool", f"There is no tool named {name}.")
        # The model does not decide whose data it gets.
        args = {**(json.loads(args or "{}") if isinstance(args, str) else args), **tool.get("identity", {})}
        jsonschema.validate(args, tool["parameters"])
        if "approve" in tool and not tool["approve"](name, args):
            raise Failure("denied", "The person did not approve this call.")
        text, is_error = as_text(tool["run"](args)), False
    except Exception as error:
        if isinstance(error, Failure):
            code, message = error.args
        elif isinstance(error, jsonschema.ValidationError):
            code, message = "invalid_arguments", f"{error.json_path}: {error.message}"
        else:
            code, message = "tool_failed", repr(error)
        text, is_error = as_text({"error": code, "message": message}), True
    print(f"{name!a}: {'error' if is_error else 'ok'}", file=sys.stderr)
    return text, is_error`,
  typescript: source`
import { Ajv } from "ajv"

type Args = Record<string, any>

interface Tool {
  name: string
  description: string
  parameters: { type: "object"; [keyword: string]: unknown }
  identity?: Args
  approve?: (name: string, args: Args) => Promise<boolean>
  run: (args: Args) => unknown
}

/** An error with a code to match and a sentence to read. */
class Failure extends Error {
  code: string
  constructor(code: string, message: string) {
    super(message)
    this.code = code
  }
}

const ajv = new Ajv({ strict: false, validateFormats: false })
const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value))

/** Checks one call and runs it. An error is data: the model reads it, and can try something else. */
async function observe(tools: Tool[], name: string, given: unknown) {
  let observation
  try {
    const tool = tools.find((other) => other.name === name)
    if (!tool) throw new Failure("unknown_tool", \`There is no tool named \${name}.\`)
    // The model does not decide whose data it gets.
    const args: Args = { ...(typeof given === "string" ? JSON.parse(given || "{}") : given), ...tool.identity }
    if (!ajv.validate(tool.parameters, args)) throw new Failure("invalid_arguments", ajv.errorsText())
    if (tool.approve && !(await tool.approve(name, args))) throw new Failure("denied", "The person did not approve this call.")
    observation = { text: asText(await tool.run(args)), isError: false }
  } catch (error) {
    const [code, message] = error instanceof Failure ? [error.code, error.message] : ["tool_failed", String(error)]
    observation = { text: asText({ error: code, message }), isError: true }
  }
  console.error(\`\${JSON.stringify(name)}: \${observation.isError ? "error" : "ok"}\`)
  return observation
}`,
}

export const MAIN: Snippet = {
  python: source`
if __name__ == "__main__":
    try:
        print(run(" ".join(sys.argv[1:]) or MESSAGE, SYSTEM, TOOLS))
    except Failure as failure:
        sys.exit(failure.args[1])`,
  typescript: source`
try {
  console.log(await run(process.argv.slice(2).join(" ") || MESSAGE, SYSTEM, TOOLS))
} catch (error) {
  console.error(error instanceof Failure ? error.message : error)
  process.exitCode = 1
}`,
}

export const VARIABLE: Snippet = {
  python: 'import os',
  typescript: source`
function variable(name: string) {
  const value = process.env[name]
  if (!value) throw new Error(\`Set \${name} in the environment.\`)
  return value
}`,
}

export const ASK: Snippet = {
  python: source`
def ask(question):
    if not sys.stdin.isatty():
        raise Failure("denied", "This call needs a person, and there is no terminal to ask at.")
    print(question, end="", file=sys.stderr, flush=True)
    return input()`,
  typescript: source`
import { createInterface } from "node:readline/promises"

async function ask(question: string) {
  if (!process.stdin.isTTY) throw new Failure("denied", "This call needs a person, and there is no terminal to ask at.")
  const terminal = createInterface(process.stdin, process.stderr)
  return terminal.question(question).finally(() => terminal.close())
}`,
}

export const APPROVE: Snippet = {
  needs: [ASK],
  python: source`
def approve(name, args):
    """For a call that is hard to undo."""
    return ask(f"Run {name} with {json.dumps(args)}? [y/N] ").strip().lower() in ("y", "yes")`,
  typescript: source`
/** For a call that is hard to undo. */
async function approve(name: string, args: Args) {
  return /^y(es)?$/i.test((await ask(\`Run \${name} with \${JSON.stringify(args)}? [y/N] \`)).trim())
}`,
}

export const FAIL: Snippet = {
  python: source`
def fail(code, message):
    raise Failure(code, message)`,
  typescript: source`
function fail(code: string, message: string): never {
  throw new Failure(code, message)
}`,
}
