/** Such as `us.anthropic.claude-opus-5-5` or `meta.llama3-1-8b-instruct-v1:0`. */
const BEDROCK_ID =
  /^(?:([a-z-]+)\.)?((?:anthropic|amazon|meta|mistral|openai|deepseek|qwen|google|cohere|ai21|writer|nvidia|minimax|moonshotai|xai|zai)\.[a-z].*)$/

export const isBedrockId = (id: string): boolean => BEDROCK_ID.test(id)

const withoutRegion = (id: string) => id.replace(BEDROCK_ID, '$2')

/** What clouds and gateways put around an id without changing who bills for it. */
const WRAPPINGS = [
  /\[\d+[mk]\]$/i,
  /^litellm(_proxy)?\//i,
  /^(amazon-)?bedrock(_converse)?[/:](converse\/|invoke\/)?([a-z]{2}(-[a-z]+)+-\d\/)?(?=arn:|[a-z-]+\.)/i,
  /^bedrock\/claude_platform\//i,
  /^arn:[\w-]+:bedrock:[^/]*:(foundation-model|inference-profile)\//i,
  /^(projects\/[^/]+\/locations\/[^/]+\/)?(publishers\/[^/]+\/)?models\//i,
]

export const bareModelId = (id: string): string => WRAPPINGS.reduce((rest, each) => rest.replace(each, ''), id.trim())

const SNAPSHOT = /([-@](latest|default|preview|exp|\d{3,}(-\d\d){0,2}|\d\d-\d\d(\d\d)?|v\d+(:\d+k?)+))+$/

/** An id without its cloud region, and the endings that name a snapshot, such as `-20250929` or `-preview-05-06`. */
export function stemOf(id: string): string {
  const name = id.toLowerCase().replace(/^(ft:[^:]+):.*/, '$1')
  return (isBedrockId(name) ? withoutRegion(name).replace(/(-v\d+)?(:\d+k?)*$/, '') : name).replace(SNAPSHOT, '')
}

/** The ways in which a list may write an id, the most exact first. */
export function spellingsOf(id: string): string[] {
  const plain = id.replace(/:(nitro|floor|online|exacto)$/, '').replace(/@(latest|default|\d{3})$/, '')
  const spellings = [
    id,
    plain,
    plain.replace('@', '-'),
    plain.replace(/[-@](20\d\d)(\d\d)(\d\d)$/, '-$1-$2-$3'),
    plain.replace(/[-@]20\d\d-?\d\d-?\d\d$/, ''),
    plain.replace(/-v\d@/, '-'),
    // OpenRouter puts Claude's version first.
    plain.replace(/^claude-(\d)\.(\d)-([a-z]+)(-\d{8})?$/, 'claude-$3-$1-$2'),
    // Azure writes GPT-3.5 with no dot.
    plain.replace(/^gpt-35/, 'gpt-3.5'),
    // A region that the list does not name pays the regional price.
    ...(isBedrockId(id) ? [withoutRegion(id), withoutRegion(id).replace(/-v\d+(:\d+k?)*$/, '')] : []),
  ]
  return [...new Set(spellings)]
}
