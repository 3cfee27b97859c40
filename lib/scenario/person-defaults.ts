/** Apart from the schema, so that a page can use them without loading zod. */
export const PERSON_DEFAULTS = { name: '', tenant: 'default', role: 'member', segment: 'adult' }
