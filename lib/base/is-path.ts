/** Whether a name is written as a file's, and not as the id of a scenario or run. */
export const isPath = (name: string): boolean => /[./\\]/.test(name)
