import type { Analyst } from './analysis/analyst';
import type { Installed } from './installed';
import type { Projects } from './project/projects';
import type { RunLink } from './runs/run-link';

/** What the routes call. */
export interface Services {
  installed: Installed;
  projects: Projects;
  analyst: Analyst;
  runs: RunLink;
}
