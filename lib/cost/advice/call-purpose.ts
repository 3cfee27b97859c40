import { listedName } from '../../trace/listing/listing'
import { commandOf, plainName } from '../../trace/words/main-argument'
import { type Call, guardedArgs } from '../../trace/run'

/** Commands are told apart by their start. */
const MOST_READ = 400
const MOST_NAMED = 3
const PREPARES = /^(cd|pushd|export|source|set|echo|printf|sleep|true|for|while|if|done|fi)$/
const WRAPS = /^(\w+=.*|do|then|sudo|time|timeout|env|npx|bunx|\d+s?|-.*)$/
const HAS_SUBCOMMANDS = /^(git|gh|npm|pnpm|yarn|bun|cargo|go|mix|docker|kubectl|uv|pip3?|poetry|dotnet|make|bundle)$/
const LOOKING_PROGRAM = /^(rg|grep|find|fd|ls|tree|cat|head|tail|nl|wc|sed|git (log|show|diff|status|grep|blame))$/
const WRITES = /(?<![\d&])>\s*(?!\/dev\/null)[^&\s]|<<|\bsed\s+-i|-delete\b|-exec\b/
const LOOKING_TOOL = /read|view|grep|glob|search|find|list|fetch|^ls$/
const CHANGING_TOOL = /write|edit|replace|create|update|delete|todo/

export function shellCommandOf(call: Call): string | undefined {
  const args = guardedArgs(call)
  return args ? commandOf(args)?.slice(0, MOST_READ) : undefined
}

function programOf(part: string): string | [] {
  const words = part.trim().split(/\s+/)
  const [first = '', second = '', third = ''] = words.slice(words.findIndex((word) => !WRAPS.test(word)))
  const program = first.replace(/^.*\//, '')
  if (PREPARES.test(program) || !/^[a-z][\w.+-]{0,39}$/i.test(program)) return []
  const more = second === 'run' ? [second, third] : [second]
  const isNamed = HAS_SUBCOMMANDS.test(program) && more.every((word) => /^[a-z][\w:.-]{0,39}$/.test(word))
  return isNamed ? [program, ...more].join(' ') : program
}

/** The programs that a command line is there to run, as `git diff` in `cd app && git diff HEAD | head`. */
export function programsOf(command: string): string[] {
  const bare = command.replace(/"[^"]*("|$)|'[^']*('|$)|<<[^]*/g, '')
  return [...new Set(bare.split(/&&|\|\||[;\n]/).flatMap((part) => programOf(part.replace(/\|.*/, ''))))]
}

/** The tool of a call, and for a shell its programs too. */
export function originOf(call: Call): { tool: string; command?: string } {
  const command = shellCommandOf(call)
  const programs = command ? programsOf(command).slice(0, MOST_NAMED).join(' && ') : ''
  return { tool: listedName(call.request.name), command: programs || undefined }
}

export const isChangingTool = (name: string): boolean => CHANGING_TOOL.test(plainName(name))

export const isLookingTool = (name: string): boolean => LOOKING_TOOL.test(plainName(name)) && !isChangingTool(name)

/** Whether a call only searches or reads, going by its tool's name or its command. */
export function onlyLooks(call: Call): boolean {
  const command = shellCommandOf(call)
  if (!command) return isLookingTool(call.request.name)
  const programs = programsOf(command)
  return programs.length > 0 && programs.every((program) => LOOKING_PROGRAM.test(program)) && !WRITES.test(command)
}
