import { isatty } from 'node:tty'
import type { CommandOptions } from '../run-command'
import { type Environment, variablesOf } from '../vendors'
import { claudeCode, claudeCodeVariables } from './claude-code'
import { codex } from './codex'
import { geminiCli } from './gemini-cli'
import { opencode } from './opencode'
import type { Client, Recipe } from './recipe'

const RECIPES = [codex, geminiCli, opencode, claudeCode]

/** What may stand before a client's name: a program that only starts another, with its flags and values. */
const STARTER = /^(npx|bunx|npm|pnpm|yarn|dlx|exec|env|nice|timeout|\d+[smh]?)$/
const FLAG_OR_VARIABLE = /^(-|\w+=)/

/** `@openai/codex@latest` and `C:\bin\codex.cmd` are both `codex`. */
const nameOf = (word: string) => word.replace(/^.*[\\/]/, '').replace(/@.*$|\.(exe|cmd)$/i, '')

/** The recipe for the client that a command starts, and where the client's own arguments begin. */
export function recipeOf(command: string[]): { recipe?: Recipe; argsAt: number } {
  const at = command.findIndex((word) => !FLAG_OR_VARIABLE.test(word) && !STARTER.test(nameOf(word)))
  return { recipe: RECIPES.find((recipe) => recipe.names.includes(nameOf(command[at] ?? ''))), argsAt: at + 1 }
}

/** A client that obeys `HTTP_PROXY` would hand its calls to that proxy, which cannot reach this machine's loopback. */
function bypassOf(env: Environment): Environment {
  const hosts = env.no_proxy || env.NO_PROXY
  if (hosts === '*' || !Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name) && env[name])) return {}
  const bypassed = [hosts, '127.0.0.1'].filter(Boolean).join()
  return { no_proxy: bypassed, NO_PROXY: bypassed }
}

/** The command and variables that lead a program to the proxy. No file is changed. */
export async function behindProxy(
  { command, env = process.env, cwd, stdio }: CommandOptions,
  proxy: Pick<Client, 'urls' | 'through' | 'keyless'>,
): Promise<{ command: string[]; env: Environment }> {
  const { recipe, argsAt } = recipeOf(command)
  const program = command.slice(0, argsAt)
  const args = command.slice(argsAt)
  const interactive = stdio !== 'capture' && isatty(0)
  const supplied = await recipe?.supply?.({ ...proxy, program, args, env, cwd, interactive })
  return {
    command: [...program, ...(supplied?.args ?? args)],
    env: { ...claudeCodeVariables(env), ...env, ...variablesOf(proxy.urls), ...bypassOf(env), ...supplied?.env },
  }
}
