import { ASK, VARIABLE } from './frame'
import { type Snippet, source } from './snippet'

const RUNNER = source`
async (code, args) => {
  const show = (value) => (typeof value === 'object' ? JSON.stringify(value) : String(value))
  const lines = []
  const log = (...values) => void lines.push(values.map(show).join(' '))
  Object.assign(globalThis, { args, console: { log, info: log, warn: log, error: log } })
  const start = () => {
    try { return (0, eval)(code) } catch (error) {
      if (!(error instanceof SyntaxError)) throw error
      return (0, eval)('(async () => {' + code + '\n})()')
    }
  }
  try {
    let value = await start()
    if (typeof value === 'function') value = await value(args)
    if (value !== undefined) log(value)
    return JSON.stringify({ text: lines.join('\n') })
  } catch (error) { return JSON.stringify({ error: String(error) }) }
}`

export const JAVASCRIPT: Snippet = {
  data: () => ({ RUNNER }),
  python: source`
from py_mini_racer import MiniRacer

def run_script(code, args):
    """Runs code in an engine that has no files and no network."""
    with MiniRacer() as engine:
        call = f"({RUNNER})({json.dumps(code)}, {json.dumps(args)})"
        outcome = json.loads(engine.eval(call, timeout_sec=10, max_memory=64_000_000).get(timeout=10))
    if "error" in outcome:
        raise Failure("code_error", outcome["error"])
    return outcome["text"]`,
  typescript: source`
import { newQuickJSWASMModuleFromVariant } from "quickjs-emscripten-core"
import quickJs from "@jitl/quickjs-singlefile-cjs-release-sync"

/** Runs code in an engine that has no files and no network. */
async function runScript(code: string, args: Args): Promise<string> {
  const engine = (await newQuickJSWASMModuleFromVariant(quickJs as never)).newContext()
  const deadline = Date.now() + 10_000
  engine.runtime.setInterruptHandler(() => Date.now() > deadline)
  engine.runtime.setMemoryLimit(64_000_000)
  const promise = engine.unwrapResult(engine.evalCode(\`(\${RUNNER})(\${JSON.stringify(code)}, \${JSON.stringify(args)})\`))
  engine.runtime.executePendingJobs()
  const state = engine.getPromiseState(promise)
  const outcome = state.type === "fulfilled" ? JSON.parse(engine.getString(state.value)) : { error: "The code did not finish." }
  if (outcome.error) throw new Failure("code_error", outcome.error)
  return outcome.text
}`,
}

export const HTTP: Snippet = {
  needs: [VARIABLE],
  leftOut: 'HTTP tools follow no redirect, and read every response as text.',
  python: source`
import re
from urllib.parse import quote
import httpx

def http_request(method, template, headers, args):
    """An argument fills its {name} in the address. The others go in the query, or in a JSON body."""
    slot = re.compile(r"(?<!\$)\{([^{}/]+)\}")
    given = {name: as_text(value) for name, value in args.items() if value is not None}
    path, _, query = template.partition("?")
    if any(re.search(r"^$|(^|[/\\])\.\.?($|[/\\;])", given.get(name, "")) for name in slot.findall(path)):
        raise Failure("invalid_arguments", "An argument in the path is empty, or leaves it.")
    fill = lambda text: slot.sub(lambda found: quote(given[found[1]], safe=""), text)
    pairs = [fill(pair) for pair in query.split("&") if pair and all(name in given for name in slot.findall(pair))]
    body = {name: value for name, value in args.items() if name not in slot.findall(template)}
    if method in ("GET", "DELETE"):
        for name, value in body.items():
            if name in httpx.QueryParams(query):
                raise Failure("invalid_arguments", f"{name} is set by the tool.")
            items = value if isinstance(value, list) else [value]
            pairs += [f"{quote(name, safe='')}={quote(as_text(item), safe='')}" for item in items if item is not None]
        body = None
    url = fill(path) + ("?" + "&".join(pairs) if pairs else "")
    response = httpx.request(method, url, headers=headers, json=body, timeout=30)
    if not response.is_success:
        raise Failure(f"http_{response.status_code}", response.text)
    return response.text or f"HTTP {response.status_code}"`,
  typescript: source`
/** An argument fills its {name} in the address. The others go in the query, or in a JSON body. */
async function httpRequest(method: string, template: string, headers: Record<string, string>, args: Args) {
  const slot = /(?<!\$)\{([^{}/]+)\}/g
  const slotsIn = (text: string) => [...text.matchAll(slot)].map((found) => found[1])
  const [path, query = ""] = template.split(/\?(.*)/)
  if (slotsIn(path).some((name) => /^$|(^|[/\\])\.\.?($|[/\\;])/.test(asText(args[name] ?? ""))))
    throw new Failure("invalid_arguments", "An argument in the path is empty, or leaves it.")
  const fill = (text: string) => text.replace(slot, (_, name) => encodeURIComponent(asText(args[name])))
  const pairs = query.split("&").filter((pair) => pair && slotsIn(pair).every((name) => args[name] != null)).map(fill)
  const rest = Object.entries(args).filter(([name]) => !slotsIn(template).includes(name))
  const hasBody = method !== "GET" && method !== "DELETE"
  for (const [name, value] of hasBody ? [] : rest) {
    if (new URLSearchParams(query).has(name)) throw new Failure("invalid_arguments", \`\${name} is set by the tool.\`)
    for (const item of [value].flat()) if (item !== null) pairs.push([name, asText(item)].map(encodeURIComponent).join("="))
  }
  const sent = new Headers(headers)
  if (hasBody && !sent.has("content-type")) sent.set("content-type", "application/json")
  const response = await fetch(fill(path) + (pairs.length ? \`?\${pairs.join("&")}\` : ""), {
    method,
    headers: sent,
    body: hasBody ? JSON.stringify(Object.fromEntries(rest)) : undefined,
    redirect: "manual",
    signal: AbortSignal.timeout(30_000),
  })
  const text = await response.text()
  if (!response.ok) throw new Failure(\`http_\${response.status}\`, text)
  return text || \`HTTP \${response.status}\`
}`,
}

export const MCP: Snippet = {
  needs: [VARIABLE],
  leftOut: 'MCP tools are as their servers listed them today, and only the text of a result is passed on.',
  python: source`
from contextlib import ExitStack
from urllib.parse import quote
import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

connections, clients = ExitStack(), {}


def call_mcp(server_name, name, args):
    """Connects at the first call, and stays connected. The portal lets this plain code use the async client."""
    if server_name not in clients:
        server = SERVERS[server_name]()
        if "url" in server:
            http = httpx2.AsyncClient(headers=server["headers"], timeout=60)
            transport = streamable_http_client(server["url"], http_client=http)
        else:
            transport = StdioServerParameters(**server)
        portal = connections.enter_context(start_blocking_portal())
        opening = portal.wrap_async_context_manager(Client(transport, read_timeout_seconds=60))
        clients[server_name] = portal, connections.enter_context(opening)
    portal, mcp = clients[server_name]
    result = portal.call(mcp.call_tool, name, args)
    text = "\n".join(block.text for block in result.content if block.type == "text")
    if result.is_error:
        raise Failure("tool_error", text)
    return text or result.structured_content`,
  typescript: source`
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client"
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio"

const clients = new Map<string, Client>()

/** Connects at the first call, and stays connected. */
async function callMcp(serverName: keyof typeof SERVERS, name: string, args: Args) {
  let mcp = clients.get(serverName)
  if (!mcp) {
    const server: any = SERVERS[serverName]()
    mcp = new Client({ name: "agent", version: "1.0.0" })
    await mcp.connect(
      server.url
        ? new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers: server.headers } })
        : new StdioClientTransport(server),
    )
    clients.set(serverName, mcp)
  }
  const result = await mcp.callTool({ name, arguments: args })
  const text = result.content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n")
  if (result.isError) throw new Failure("tool_error", text)
  return text || (result.structuredContent ?? "")
}`,
}

export const CLOSE_MCP: Snippet = {
  python: '    finally:\n        connections.close()',
  typescript: 'for (const mcp of clients.values()) await mcp.close()',
}

export const BY_HAND: Snippet = {
  needs: [ASK],
  python: source`
def by_hand(name, recorded, args):
    """Gives the next result that was recorded for these arguments, or else asks the person for one."""
    found = next((row for row in recorded if row["args"] == args), None)
    if not found:
        return ask(f"The result of {name} with {json.dumps(args)}: ")
    recorded.remove(found)
    if found["isError"]:
        raise Failure("tool_error", found["result"])
    return found["result"]`,
  typescript: source`
import { isDeepStrictEqual } from "node:util"

/** Gives the next result that was recorded for these arguments, or else asks the person for one. */
function byHand(name: string, recorded: { args: Args; result: string; isError: boolean }[], args: Args) {
  const place = recorded.findIndex((row) => isDeepStrictEqual(row.args, args))
  if (place === -1) return ask(\`The result of \${name} with \${JSON.stringify(args)}: \`)
  const [found] = recorded.splice(place, 1)
  if (found.isError) throw new Failure("tool_error", found.result)
  return found.result
}`,
}

export const SUB_AGENT: Snippet = {
  data: ({ maxAgentDepth }) => ({ MAX_DEPTH: maxAgentDepth }),
  python: source`
depth = 0


def sub_agent(system, names, args):
    """The same loop with a context of its own. Only its answer comes back."""
    global depth
    if depth >= MAX_DEPTH:
        raise Failure("depth_limit", "Agents may not be nested any deeper. Do this work yourself.")
    depth += 1
    try:
        message = as_text(next(iter(args.values())) if len(args) == 1 else args)
        return run(message, system, [tool for tool in TOOLS + AGENT_TOOLS if tool["name"] in names])
    finally:
        depth -= 1`,
  typescript: source`
let depth = 0

/** The same loop with a context of its own. Only its answer comes back. */
async function subAgent(system: string, names: string[], args: Args): Promise<string> {
  if (depth >= MAX_DEPTH) throw new Failure("depth_limit", "Agents may not be nested any deeper. Do this work yourself.")
  const values = Object.values(args)
  const tools = [...TOOLS, ...AGENT_TOOLS].filter(({ name }) => names.includes(name))
  depth++
  return run(asText(values.length === 1 ? values[0] : args), system, tools).finally(() => depth--)
}`,
}
