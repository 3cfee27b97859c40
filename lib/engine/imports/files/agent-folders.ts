import { homedir } from 'node:os'
import { join } from 'node:path'
import envPaths from 'env-paths'
import { CLINE_FILES } from '../../../import/formats/cline/files'
import type { FoundFile } from './bundles'
import type { CodingAgent } from './coding-agent'
import { filesAt } from './find-files'

interface Place {
  folders: () => string[]
  /** The names of its sessions' files. Nothing else in its folders is read. */
  names: RegExp
}

const inHome = (...parts: string[]) => join(/* turbopackIgnore: true */ homedir(), ...parts)

/** Where VS Code, and the editors that are made from it, keep an extension's tasks. */
const extensionTasks = (extension: string): Place => ({
  folders: () =>
    ['Code', 'Code - Insiders', 'VSCodium', 'Cursor'].map((editor) => {
      const { config, data } = envPaths(editor, { suffix: '' })
      const own = { darwin: data, win32: join(config, '..') }[String(process.platform)] ?? config
      return join(own, 'User', 'globalStorage', extension, 'tasks')
    }),
  names: new RegExp(`^${CLINE_FILES.history}$`),
})

const PLACES: Record<CodingAgent, Place> = {
  'Claude Code': {
    folders: () =>
      (process.env.CLAUDE_CONFIG_DIR
        ? [process.env.CLAUDE_CONFIG_DIR]
        : [inHome('.claude'), inHome('.config/claude')]
      ).map((folder) => join(folder, 'projects')),
    names: /\.(jsonl|jsonl\.record|meta\.json)$/,
  },
  Codex: {
    folders: () =>
      ['sessions', 'archived_sessions'].map((name) =>
        join(/* turbopackIgnore: true */ process.env.CODEX_HOME || inHome('.codex'), name),
      ),
    names: /^rollout-.*\.jsonl?$/,
  },
  'Gemini CLI': {
    folders: () => [join(process.env.GEMINI_CLI_HOME || inHome(), '.gemini', 'tmp')],
    names: /^session-.*\.jsonl?$|^[\da-f-]{36}\.jsonl$/,
  },
  pi: { folders: () => [join(process.env.PI_CODING_AGENT_DIR || inHome('.pi/agent'), 'sessions')], names: /\.jsonl$/ },
  Cline: extensionTasks('saoudrizwan.claude-dev'),
  'Roo Code': extensionTasks('rooveterinaryinc.roo-cline'),
  'Kilo Code': extensionTasks('kilocode.kilo-code'),
}

/** Where the agent usually keeps its sessions. They need not exist. */
export const foldersOf = (agent: CodingAgent): string[] => PLACES[agent].folders()

export const filesOf = (agent: CodingAgent): FoundFile[] =>
  foldersOf(agent).flatMap((folder) =>
    filesAt(folder, false, (name, isFolder) => isFolder || PLACES[agent].names.test(name)),
  )
