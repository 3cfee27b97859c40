import { X } from 'lucide-react'
import type { ComponentProps } from 'react'
import { IconButton } from './button'

export const RemoveButton = (button: Omit<ComponentProps<typeof IconButton>, 'icon'>) => (
  <IconButton icon={X} {...button} />
)
