import { Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button, IconButton } from '@/components/ui/button'
import { LongList } from '@/components/ui/long-list'

interface ListEditorProps<Item> {
  noun: string
  items: Item[]
  /** The item that the add button adds. Without one it is disabled. */
  blank: Item | undefined
  /** For a list that can be long, which then scrolls by itself: roughly how high an item is, in pixels. */
  rowHeight?: number
  onChange: (items: Item[]) => void
  children: (item: Item, replace: (item: Item) => void) => ReactNode
}

/** Items have no ids, so a removal renews every key. Otherwise half-typed text would move to the next item. */
export function useRemoval<Item>(items: Item[], onChange: (items: Item[]) => void) {
  const [removals, setRemovals] = useState(0)
  const remove = (index: number) => {
    setRemovals(removals + 1)
    onChange(items.toSpliced(index, 1))
  }
  return { remove, keyAt: (index: number) => `${removals} ${index}` }
}

export function ListEditor<Item>({ noun, items, blank, rowHeight, onChange, children }: ListEditorProps<Item>) {
  const { remove, keyAt } = useRemoval(items, onChange)
  const [added, setAdded] = useState<number>()
  function add(item: Item): void {
    setAdded(items.length)
    onChange([...items, item])
  }
  const fieldsOf = (item: Item, index: number) => (
    <fieldset
      key={keyAt(index)}
      aria-label={`${noun} ${index + 1}`}
      className="flex min-w-0 items-start gap-1 rounded-lg border p-2"
    >
      <div className="min-w-0 flex-1 space-y-2">{children(item, (next) => onChange(items.with(index, next)))}</div>
      <IconButton icon={Trash2} label={`Remove this ${noun}`} onClick={() => remove(index)} />
    </fieldset>
  )
  return (
    <>
      {rowHeight ? (
        <div className="max-h-98 overflow-auto">
          <LongList as="div" items={items} rowHeight={rowHeight} reveal={added}>
            {(item, row, index) => (
              <div className="py-0.75" {...row}>
                {fieldsOf(item, index)}
              </div>
            )}
          </LongList>
        </div>
      ) : (
        items.map(fieldsOf)
      )}
      <Button small icon={Plus} disabled={!blank} onClick={() => blank && add(blank)}>
        Add a {noun}
      </Button>
    </>
  )
}
