import { InputError, messageOf } from './input-error'

const CAUSES: Partial<Record<string, string>> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'a part of its path is not a folder',
  EISDIR: 'it is a folder',
  EEXIST: 'it exists already',
  EACCES: 'you lack the permission',
  ENOSPC: 'the disk is full',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
}

/** What the file system said, in plain words. */
export function fileError(verb: 'read' | 'write', path: string, error: unknown): InputError {
  if (error instanceof InputError) return error
  const code = error instanceof Error && 'code' in error ? String(error.code) : ''
  return new InputError(`Cannot ${verb} ${path}: ${CAUSES[code] ?? messageOf(error).replace(/\.$/, '')}.`)
}
