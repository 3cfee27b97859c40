const ALPHABET = 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'

export const noise = (length) => ALPHABET.repeat(length).slice(0, length)

const fake = (kind, secret, before = '', after = '') => ({ kind, secret, before, after })
export const block = (edge) => `-----${edge} RSA PRIVATE KEY-----`

/** One made-up secret of each shape, put together here so that the repository holds none. */
export const FAKE_SECRETS = [
  fake('OpenAI key', `sk-${noise(48)}`),
  fake('OpenAI key', `sk-proj-${noise(12)}_${noise(12)}-${noise(12)}`),
  fake('Anthropic key', `sk-ant-api03-${noise(90)}`),
  fake('OpenRouter key', `sk-or-v1-${noise(64)}`),
  fake('Google key', `AIza${noise(35)}`, '?key='),
  fake('Groq key', `gsk_${noise(52)}`),
  fake('GitHub token', `ghp_${noise(36)}`, 'GITHUB_TOKEN='),
  fake('GitHub token', `github_pat_${noise(22)}_${noise(59)}`),
  fake('AWS key', `AKIA${noise(16).toUpperCase()}`),
  fake('Slack token', `xoxb-1234-5678-${noise(24)}`),
  fake('Stripe key', `sk_live_${noise(24)}`),
  fake('Hugging Face token', `hf_${noise(34)}`),
  fake('npm token', `npm_${noise(36)}`),
  fake('GitLab token', `glpat-${noise(20)}`),
  fake('SendGrid key', `SG.${noise(22)}.${noise(43)}`),
  fake('PyPI token', `pypi-AgE${noise(60)}`),
  fake('API key', `xai-${noise(80)}`),
  fake('API key', `tvly-dev-${noise(32)}`),
  fake('JWT', `eyJ${noise(20)}.eyJ${noise(30)}.${noise(43)}`, 'Bearer '),
  fake('bearer token', noise(32), 'Authorization: Bearer '),
  fake('password', noise(24), 'Authorization: Basic '),
  fake('password', 'hunter2!', 'postgres://app:', '@db/app'),
  fake('secret value', noise(32), 'api_key = "', '"'),
  fake('secret value', `${noise(20)}/${noise(19)}`, 'AWS_SECRET_ACCESS_KEY: '),
  fake('secret value', noise(32), 'ENCRYPTION_KEY='),
  fake('secret value', noise(32), 'website_KEY='),
  fake('secret value', noise(32), 'deploy --token '),
  fake('secret value', noise(32), '<password>', '</password>'),
  fake('password', 'Tr0ub4dor&3', 'DB_PASSWORD='),
  fake('password', 'Tr0ub4dor&3', '{"dbPassword": "', '"}'),
  fake('secret value', noise(32), 'https://api.example.com/v1?q=a&key=', '&n=1'),
  fake('secret value', `${noise(20)}%2B${noise(22)}%3D`, 'https://files.example.com/a?sig='),
  fake('Telegram token', `AA${noise(33)}`, '/bot123456789:', '/getMe'),
  fake('private key', `${noise(64)}\n${noise(64)}\n${noise(6)}==`, `${block('BEGIN')}\n`, `\n${block('END')}`),
]
