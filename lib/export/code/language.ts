export const LANGUAGES = ['python', 'typescript'] as const
export type Language = (typeof LANGUAGES)[number]

/** What a program is saved as, how it is started and how its packages are installed. */
export const PROGRAMS = {
  python: { label: 'Python', file: 'agent.py', start: 'python agent.py', install: 'pip install' },
  typescript: { label: 'TypeScript', file: 'agent.mts', start: 'npx tsx agent.mts', install: 'npm install' },
} satisfies Record<Language, object>
