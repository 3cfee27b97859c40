import { existsSync } from 'node:fs'
import { isPath } from '../../base/is-path'

/** Whether an argument that may be a file or an id is meant as a file. */
export const isFile = (given: string): boolean => existsSync(given) || isPath(given)
