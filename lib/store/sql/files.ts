import type { FileStore, ImportedFile } from '../file-store'
import type { Database } from './database'

export const FILE_TABLES = [
  'CREATE TABLE imported_files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, result TEXT NOT NULL) WITHOUT ROWID',
]

export const fileStore = (database: Database): FileStore => ({
  all: () => database.all<ImportedFile>('SELECT * FROM imported_files'),
  put: (files) =>
    database.write((tx) => {
      for (const { path, stamp, result } of files)
        tx.run(
          `INSERT INTO imported_files VALUES (?, ?, ?)
          ON CONFLICT (path) DO UPDATE SET stamp = excluded.stamp, result = excluded.result`,
          path,
          stamp,
          result,
        )
    }),
})
