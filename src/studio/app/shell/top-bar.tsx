import { FolderOpen, Keyboard, SunMoon } from 'lucide-react';
import { use, useState } from 'react';
import { IconButton } from '../controls/button';
import { Select } from '../controls/choices';
import type { ProjectSummary } from '../editing/editor';
import { EditorContext } from '../editing/use-editor';
import { KeyList } from './key-list';
import { useKeys } from './keys';
import { addressOf, go, usePlace } from './place';
import { SaveState } from './save-state';
import { TABS, type Screen } from './screens';

function Tabs({ current }: { current: Screen }) {
  // A link holds the rest of the place too.
  usePlace();
  useKeys({ screen: (which) => go({ screen: TABS[which]!.screen }) });
  return (
    <nav aria-label="Screens">
      {TABS.map(({ screen, label, icon: Icon }) => (
        <a key={screen} href={addressOf({ screen })} aria-current={screen === current && 'page'}>
          <Icon />
          {label}
        </a>
      ))}
    </nav>
  );
}

interface TopBarProps {
  screen: Screen;
  opened: readonly ProjectSummary[];
  project: ProjectSummary | undefined;
}

export function TopBar({ screen, opened, project }: TopBarProps) {
  const [showsKeys, setShowsKeys] = useState(false);
  const editor = use(EditorContext);
  useKeys({ help: () => setShowsKeys(true) });
  return (
    <header className="top-bar">
      <h1>
        mtflow <span>studio</span>
      </h1>
      {project && (
        <Select
          label="Survey"
          options={opened.map(({ id, name }) => ({ value: id, label: name }))}
          value={project.id}
          onChange={(id) => go({ project: id, station: undefined })}
        />
      )}
      <IconButton icon={FolderOpen} label="Open a folder" onClick={() => go({ screen: 'open' })} />
      <Tabs current={screen} />
      {editor && <SaveState />}
      <IconButton icon={Keyboard} label="Keys" onClick={() => setShowsKeys(true)} />
      <IconButton icon={SunMoon} label="Light or dark" onClick={toggleTheme} />
      {showsKeys && <KeyList onClose={() => setShowsKeys(false)} />}
    </header>
  );
}

/** Light or dark: as the system has it, until the user chooses. */
const STORAGE_KEY = 'mtflow-theme';

const { dataset } = document.documentElement;

dataset.theme = localStorage.getItem(STORAGE_KEY) ?? 'system';

function toggleTheme(): void {
  const isSystemDark = matchMedia('(prefers-color-scheme: dark)').matches;
  const isDark = dataset.theme === 'system' ? isSystemDark : dataset.theme === 'dark';
  const wanted = isDark ? 'light' : 'dark';
  dataset.theme = isDark === isSystemDark ? wanted : 'system';
  localStorage.setItem(STORAGE_KEY, dataset.theme);
}
