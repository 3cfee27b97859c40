'use client'
import { LiveWorkbench } from '@/components/run/workbench/live-workbench'
import { RunProvider } from '@/components/state/run/run-view'
import { FirstLessonOffer } from './first-lesson-offer'
import { SidePane } from './side-pane'

export const PlaygroundPage = () => (
  <RunProvider>
    <LiveWorkbench side={<SidePane />} welcome={<FirstLessonOffer />} />
  </RunProvider>
)
