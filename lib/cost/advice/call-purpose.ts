import { listedName } from '../../trace/listing/listing'
import type { Cause } from '../../trace/listing/advice-rollup'
import { commandOf, plainName } from '../../trace/main-argument'
import { type Call, guardedArgs } from '../../trace/run'

/** Commands are told apart by their start. */
const MOST_READ = 400
const PREPARES = /^(cd|export|source|set|echo|sleep|\.|#.*)$/
const WRAPS = /^(\w+=.*|sudo|time|timeout|env|npx|bunx|\d+s?|-.*)$/
const HAS_SUBCOMMANDS = /^(git|gh|npm|pnpm|yarn|bun|cargo|go|mix|docker|kubectl|uv|pip3?|poetry|dotnet|make|bundle)$/
const LOOKING_PROGRAM = /^(rg|grep|find|fd|ls|tree|cat|head|tail|nl|wc|sed|git (log|show|diff|status|grep|blame))$/
const WRITES = /(?<![\d&])>\s*(?!\/dev\/null)[^&\s]|<<|\bsed\s+-i|-delete\b|-exec\b/
const LOOKING_TOOL = /read|view|grep|glob|search|find|list|fetch|^ls$/
const CHANGING_TOOL = /write|edit|replace|create|update|delete|todo/

function shellCommandOf(call: Call): string | undefined {
  const args = guardedArgs(call)
  return args ? commandOf(args)?.slice(0, MOST_READ) : undefined
}

/** The program that a command line is there to run, as `git diff` in `cd app && git diff HEAD | head`. */
export function programOf(command: string): string | undefined {
  for (const part of command.split(/&&|\|\||[;|\n]/)) {
    const words = part.trim().split(/\s+/)
    const [first = '', second = '', third = ''] = words.slice(words.findIndex((word) => !WRAPS.test(word)))
    const program = first.replace(/^.*\//, '')
    if (PREPARES.test(program) || !/^\w[\w.+-]{0,39}$/.test(program)) continue
    const more = second === 'run' ? [second, third] : [second]
    const isNamed = HAS_SUBCOMMANDS.test(program) && more.every((word) => /^[a-z][\w:.-]{0,39}$/.test(word))
    return isNamed ? [program, ...more].join(' ') : program
  }
}

/** The tool of a call, and for a shell the program too. */
export function originOf(call: Call): Pick<Cause, 'tool' | 'command'> {
  const command = shellCommandOf(call)
  return { tool: listedName(call.request.name), command: command && programOf(command) }
}

/** Whether a call only searches or reads, going by its tool's name or its command. */
export function onlyLooks(call: Call): boolean {
  const command = shellCommandOf(call)
  if (command) return LOOKING_PROGRAM.test(programOf(command) ?? '') && !WRITES.test(command)
  const name = plainName(call.request.name)
  return LOOKING_TOOL.test(name) && !CHANGING_TOOL.test(name)
}
