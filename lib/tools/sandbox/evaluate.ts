import type * as QuickJS from 'quickjs-emscripten-core'

export interface Job {
  code: string
  /** As JSON. */
  args: string
  /** Runs inside QuickJS before the code, and evaluates to a function that runs it and prints its result. */
  prelude: string
  megabytes: number
  maxLogCharacters: number
}

export interface Outcome {
  log: string
  result?: string
  error?: string
}

/** Runs in a worker, which is given this function as text: it may use nothing from outside its own body. */
export async function evaluate(
  quickjs: typeof QuickJS,
  variant: QuickJS.QuickJSSyncVariant,
  job: Job,
): Promise<Outcome> {
  // QuickJS's own memory limit misses large allocations, so the limit is on its whole memory, in pages of 64 kB.
  const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: job.megabytes * 16 })
  const engine = await quickjs.newQuickJSWASMModuleFromVariant(quickjs.newVariant(variant, { wasmMemory }))
  const vm = engine.newContext()
  vm.runtime.setMaxStackSize(512 * 1024)

  let log = ''
  const write = vm.newFunction('write', (line) => {
    if (log.length > job.maxLogCharacters) return
    log += `${String(JSON.parse(vm.getString(line)))}\n`
    if (log.length > job.maxLogCharacters) log = `${log.slice(0, job.maxLogCharacters)}\n[log cut]\n`
  })
  const run = vm.unwrapResult(vm.evalCode(job.prelude, 'prelude'))

  // Only a function body may `return` or `await`, and only a script has a last value.
  const isScript = !vm.evalCode(job.code, 'code', { type: 'global', compileOnly: true }).error
  const source = vm.newString(isScript ? job.code : `async function () {${job.code}\n}`)
  const inputs = [source, isScript ? vm.true : vm.false, vm.newString(job.args), write]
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
