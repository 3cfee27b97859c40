import { Playground } from '@/components/run/workbench/live-workbench'

export default function PlaygroundPage() {
  return <Playground />
}
