// The entry of the sandbox's thread, which runs one job. scripts/build-threads.js bundles it.
import { parentPort, workerData } from 'node:worker_threads'
import type * as Build from '@jitl/quickjs-singlefile-cjs-release-sync'
import { newQuickJSWASMModuleFromVariant, newVariant } from 'quickjs-emscripten-core'
import { callerOf, listingDeclared, spellingsOf } from './declared-function'

// An `import` would give the whole CommonJS module, and `newVariant` would then drop the memory limit.
const { default: variant }: typeof Build = require('@jitl/quickjs-singlefile-cjs-release-sync')

/** The part of the sandbox that runs inside QuickJS. Strings cross the border as JSON, since a NUL would end them. */
const PRELUDE = String.raw`async (source, isScript, args, write, callDeclared) => {
  const { stringify, parse } = JSON
  const plain = (_, value) =>
    typeof value === 'bigint' || (typeof value === 'number' && !isFinite(value)) || value instanceof Error ? String(value)
    : value instanceof Set ? [...value]
    : value instanceof Map ? Object.fromEntries(value)
    : value
  const show = (value) => (typeof value === 'object' && !(value instanceof Error) ? stringify(value, plain) : String(value))
  let hasPrinted = false
  const log = (...values) => ((hasPrinted = true), write(stringify(values.map(show).join(' '))))
  globalThis.console = { log, info: log, warn: log, error: log, debug: log, table: log }
  const given = (globalThis.args = parse(args))
  try {
    let value = await (isScript ? (0, eval)(source) : (0, eval)('(' + source + ')')())
    if (typeof value === 'function') value = await value(given)
    else if (value === undefined && !hasPrinted && callDeclared) value = await callDeclared(given)
    return value === undefined ? {} : { result: stringify(show(value)) }
  } catch (error) {
    // With no memory left for an error object, QuickJS throws null.
    if (error === null) throw error
    const line = /<input>:(\d+)/.exec(error?.stack)?.[1]
    return { error: stringify(show(error) + (line ? ' (line ' + line + ')' : '')) }
  }
}`

const MAX_LOG_CHARACTERS = 100_000

export interface SandboxJob {
  code: string
  /** As JSON. */
  args: string
  megabytes: number
  /** Set when the code is a tool's, whose function may be declared and left for us to call. */
  tool?: string
}

async function evaluate(job: SandboxJob): Promise<{ log: string; result?: string; error?: string }> {
  // QuickJS's own memory limit misses large allocations, so the limit is on its whole memory, in pages of 64 kB.
  const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: job.megabytes * 16 })
  const engine = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }))
  const vm = engine.newContext()
  vm.runtime.setMaxStackSize(512 * 1024)

  let log = ''
  const write = vm.newFunction('write', (line) => {
    if (log.length > MAX_LOG_CHARACTERS) return
    log += `${String(JSON.parse(vm.getString(line)))}\n`
    if (log.length > MAX_LOG_CHARACTERS) log = `${log.slice(0, MAX_LOG_CHARACTERS)}\n[log cut]\n`
  })
  const run = vm.unwrapResult(vm.evalCode(PRELUDE, 'prelude'))

  // Only a function body may `return` or `await`, and only a script has a last value.
  const compiles = (code: string) => !vm.evalCode(code, 'code', { type: 'global', compileOnly: true }).error
  const script = (job.tool === undefined ? [job.code] : spellingsOf(job.code)).find(compiles)
  const code = job.tool !== undefined && script !== undefined ? listingDeclared(script) : script
  const source = vm.newString(code ?? `async function () {${job.code}\n}`)
  const caller =
    job.tool === undefined ? vm.undefined : vm.unwrapResult(vm.evalCode(callerOf(job.code, job.tool), 'prelude'))
  const inputs = [source, code === undefined ? vm.false : vm.true, vm.newString(job.args), write, caller]
  const promise = vm.unwrapResult(vm.callFunction(run, vm.undefined, inputs))
  vm.runtime.executePendingJobs()

  const state = vm.getPromiseState(promise)
  if (state.type === 'pending') return { log, error: 'The code awaits a promise that never settles.' }
  if (state.type === 'rejected') return { log, error: 'InternalError: out of memory' }
  const [result, error] = ['result', 'error'].map((key) => {
    const value = vm.getProp(state.value, key)
    return vm.typeof(value) === 'string' ? String(JSON.parse(vm.getString(value))) : undefined
  })
  return { log, result, error }
}

const job: SandboxJob = workerData
void evaluate(job).then((outcome) => parentPort?.postMessage(outcome))
