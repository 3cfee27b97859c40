import { type ChildProcess, spawn as spawnDirect, spawnSync } from 'node:child_process'
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio'
import spawn from 'cross-spawn'
import { onExit } from 'signal-exit'

/** Waits until its input closes, then ends process group $1: politely, and after a second by force. */
const WATCHDOG = `read _
kill -s TERM -- "-$1" || exit
for _ in 1 2 3 4 5 6 7 8 9 10; do sleep 0.1; kill -s 0 -- "-$1" || exit; done
kill -s KILL -- "-$1"`

/** A few variables such as PATH and HOME, and none of Turnscope's keys. */
const environment = (own: Record<string, string>): NodeJS.ProcessEnv =>
  Object.assign(Object.create(null), getDefaultEnvironment(), own)

const ended = (child: ChildProcess) =>
  new Promise<void>((resolve) => child.once('exit', () => resolve()).once('error', () => resolve()))

/** The watchdog's input is a pipe from us, which the system closes however we die, `kill -9` included. */
function watchGroup(pid: number): () => Promise<void> {
  const watchdog = spawnDirect('/bin/sh', ['-c', WATCHDOG, 'turnscope-watchdog', String(pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: environment({}),
  })
  const done = ended(watchdog)
  return () => {
    watchdog.stdin.destroy()
    return done
  }
}

/** Windows has no process groups. `taskkill` finds the tree from its root, for as long as that lives. */
function watchTree(child: ChildProcess): () => Promise<void> {
  const kill = () => {
    if (child.exitCode === null) spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true })
  }
  const forget = onExit(kill)
  return async () => {
    forget()
    kill()
  }
}

/** Starts a program. It and all that it starts are ended by `kill`, when it exits, and when this process does. */
export function spawnTree(command: string, args: string[], cwd: string, env: Record<string, string>) {
  const isWindows = process.platform === 'win32'
  const child = spawn(command, args, { cwd, env: environment(env), detached: !isWindows, windowsHide: true })
  const exited = ended(child)
  const kill = child.pid === undefined ? () => exited : isWindows ? watchTree(child) : watchGroup(child.pid)
  void exited.then(kill)
  return { child, exited, kill }
}
