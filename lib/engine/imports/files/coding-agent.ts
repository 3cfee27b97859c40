import { z } from 'zod'

/** Those that keep their sessions as files in a usual folder. */
export const CodingAgent = z.enum(['Claude Code', 'Codex', 'Gemini CLI', 'pi', 'Cline', 'Roo Code', 'Kilo Code'])
export type CodingAgent = z.infer<typeof CodingAgent>
