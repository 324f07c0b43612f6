/** Every workflow that a worker runs. `workflows/index.ts` does not compile if it exports another. */
export const WORKFLOW_TYPES = ['coordinate', 'batch', 'assist', 'sweep', 'iterate'] as const;

export type WorkflowType = (typeof WORKFLOW_TYPES)[number];

export const isWorkflowType = (type: string): type is WorkflowType => WORKFLOW_TYPES.some((known) => known === type);

/** Whether a run of this type has child runs in its status, in place of steps. */
export const listsChildren = (type: string): boolean => type === 'batch' || type === 'sweep';
