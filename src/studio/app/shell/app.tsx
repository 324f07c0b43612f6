import { useQuery } from '@tanstack/react-query';
import { CrashGuard } from '../controls/crash-guard';
import { Loaded } from '../controls/states';
import { dismissError, Toast } from '../controls/toasts';
import type { ProjectSummary } from '../editing/editor';
import { EditorContext, useOpenEditor } from '../editing/use-editor';
import { PlanScreen } from '../plan/plan-screen';
import { sessionQuery } from '../queries';
import { ResultsScreen } from '../results/results-screen';
import { RunsScreen } from '../runs/runs-screen';
import { DataScreen } from '../survey/data-screen';
import { OpenScreen } from './open-screen';
import { usePlace } from './place';
import { SaveProblem } from './save-state';
import { screenNamed, type Screen } from './screens';
import { TopBar } from './top-bar';

usePlace.subscribe(({ screen }, before) => screen !== before.screen && dismissError());

function Content({ screen, opening }: { screen: Screen; opening: ReturnType<typeof useOpenEditor> | null }) {
  if (screen === 'runs') return <RunsScreen />;
  if (screen === 'results') return <ResultsScreen />;
  if (screen === 'open' || !opening) return <OpenScreen />;
  return (
    <Loaded query={opening} waiting="Reading the survey…">
      {({ project }) =>
        screen === 'plan' ? <PlanScreen key={project.id} /> : <DataScreen key={project.id} screen={screen} />
      }
    </Loaded>
  );
}

function Studio({ opened }: { opened: readonly ProjectSummary[] }) {
  const screen = screenNamed(usePlace((place) => place.screen));
  const projectId = usePlace((place) => place.project);
  const project = opened.find(({ id }) => id === projectId) ?? opened[0];
  const opening = useOpenEditor(project);
  return (
    <EditorContext value={opening.data ?? null}>
      <title>{project ? `${project.name} · mtflow studio` : 'mtflow studio'}</title>
      <TopBar screen={screen} opened={opened} project={project} />
      {opening.data && <SaveProblem />}
      <main>
        <CrashGuard resetBy={screen}>
          <Content screen={screen} opening={project ? opening : null} />
        </CrashGuard>
      </main>
    </EditorContext>
  );
}

export function App() {
  return (
    <>
      <Loaded query={useQuery(sessionQuery)} waiting="Opening the studio…">
        {({ opened }) => <Studio opened={opened} />}
      </Loaded>
      <Toast />
    </>
  );
}
