export const SECRETS_HINT = 'Secrets stay in this browser, and the scenario keeps only a ${NAME}.'

export const SECRET_REFUSAL = 'That holds a secret, and secrets are never stored. Write ${NAME} in its place.'
