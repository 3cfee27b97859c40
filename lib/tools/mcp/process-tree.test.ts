import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { build } from 'esbuild'
import { expect, onTestFinished, test } from 'vitest'
import { awkward, call, none, scratchFolder, testPool } from './servers.test-support'

const isWindows = process.platform === 'win32'

/** A zombie has ended, and only waits for its parent to notice. */
const isRunning = (pid) =>
  isWindows
    ? spawnSync('tasklist', ['/fi', `pid eq ${pid}`], { encoding: 'utf8' }).stdout.includes(pid)
    : /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout)

// The launcher stands for npx. The server below it ignores both the end of its input and SIGTERM.
const server = awkward('launcher')

test('closing the pool ends a stubborn grandchild', async () => {
  const pool = testPool()
  const tools = await pool.tools('s', server, none)
  const { text: pid } = await call(tools, 'pid')
  expect(isRunning(pid)).toBe(true)
  await pool.close()
  await expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false)
  await expect(call(tools, 'pid')).rejects.toThrow('shutting down')
})

test.each(isWindows ? ['exit'] : ['exit', 'SIGINT', 'SIGTERM', 'SIGKILL'])(
  '%s of Turnscope ends it too',
  async (ending) => {
    const outfile = join(scratchFolder(), 'host.cjs')
    const contents = `
    import { createMcpPool } from './pool'
    createMcpPool().tools('s', ${JSON.stringify(server)}, () => undefined).then(async ([pid]) => {
      process.on('message', () => process.exit())
      process.send((await pid.run({}, { signal: new AbortController().signal })).content[0].text)
    })`
    await build({ stdin: { contents, resolveDir: import.meta.dirname }, outfile, bundle: true, platform: 'node' })
    const host = spawn(process.execPath, [outfile], { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] })
    onTestFinished(() => void host.kill())
    const [pid] = await once(host, 'message')
    expect(isRunning(pid)).toBe(true)
    if (ending === 'exit') host.send('exit')
    else host.kill(ending)
    await expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false)
  },
)
