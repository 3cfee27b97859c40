import type { JsonObject } from '../../base/content'

/** Claude Code describes each sub-agent in `agent-ID.meta.json`. Only the file's name tells which. */
export const describedAgentOf = (fileName: string): string | undefined =>
  /(?:^|[\\/])agent-([\w-]+)\.meta\.json$/.exec(fileName)?.[1]

export const isAgentMeta = (record: JsonObject): boolean => typeof record.agentType === 'string' && !record.type
