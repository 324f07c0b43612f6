import { useQuery } from '@tanstack/react-query';
import { Loaded } from '../controls/states';
import { catalogueQuery } from '../queries';
import { AskBox } from './ask-box';
import { Launcher } from './launcher';
import { PlanForm } from './plan-form';

export function PlanScreen() {
  const catalogue = useQuery(catalogueQuery);
  return (
    <>
      <div className="page stack grow">
        <Loaded query={catalogue} waiting="Reading the presets…">
          {(data) => <PlanForm catalogue={data} />}
        </Loaded>
      </div>
      <div className="page stack launch">
        <Launcher />
        {catalogue.data && <AskBox assistants={catalogue.data.assistants} />}
      </div>
    </>
  );
}
