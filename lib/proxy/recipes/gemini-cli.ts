import { join } from 'node:path'
import stripJsonComments from 'strip-json-comments'
import { objectOf, parsed } from '../../import/json'
import { homeOf, readSettingsFile, type Recipe } from './recipe'

/**
 * With no way of signing in chosen, Gemini CLI takes a base URL for a gateway's and refuses to start. It is told to use
 * the key, as it would have without the proxy. In a terminal it asks, so nothing is chosen for the person.
 */
export const geminiCli: Recipe = {
  names: ['gemini', 'gemini-cli'],
  varies: ['date', 'id', String.raw`operating system is: \w+`, String.raw`Process Group PGID: \d+`],
  async supply({ args, env, interactive }) {
    const asks = interactive && !args.some((word) => /^(-p|--prompt)(=|$)/.test(word))
    const signsIn = [env.GOOGLE_GENAI_USE_GCA, env.GOOGLE_GENAI_USE_VERTEXAI].includes('true')
    if (asks || signsIn) return {}
    const file = join(env.GEMINI_CLI_HOME ?? homeOf(env), '.gemini', 'settings.json')
    const { security } = objectOf(await readSettingsFile(file, (text) => parsed(stripJsonComments(text))))
    if (objectOf(objectOf(security).auth).selectedType) return {}
    return { env: { GEMINI_CLI_AUTH_OVERRIDE: 'gemini-api-key' } }
  },
}
