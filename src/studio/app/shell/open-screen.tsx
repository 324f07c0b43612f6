import { useMutation, useQuery, useSuspenseQuery } from '@tanstack/react-query';
import { ArrowUp, Folder, FolderOpen, X } from 'lucide-react';
import { useState } from 'react';
import { api, bodyOf, projectApi } from '../api';
import { Button, IconButton } from '../controls/button';
import { TextField } from '../controls/fields';
import { Loaded } from '../controls/states';
import { queryClient, sessionQuery } from '../queries';
import { counted } from '../words';
import { openSurvey } from './open-survey';
import { addressOf, go } from './place';

export function OpenScreen() {
  const { workingFolder, opened } = useSuspenseQuery(sessionQuery).data;
  const [path, setPath] = useState(workingFolder);
  const listing = useQuery({
    queryKey: ['folder', path],
    queryFn: () => bodyOf(api.folders.$post({ json: { path } })),
    staleTime: 0,
  });
  const opening = useMutation({
    mutationFn: openSurvey,
    onSuccess: (project) => go({ project, screen: 'map', station: undefined }),
  });
  const closing = useMutation({
    mutationFn: (id: string) => projectApi.$delete({ param: { id } }),
    onSuccess: () => queryClient.invalidateQueries(sessionQuery),
  });
  return (
    <div className="page narrow stack">
      <h2>Open a survey</h2>
      <p className="muted">
        Choose a folder of EDI, EMTF XML, J, Z, AVG or ModEM data files. The studio never changes them.
      </p>
      <div className="row">
        <TextField
          className="grow"
          field={{ name: 'the folder' }}
          aria-label="Folder"
          value={path}
          onCommit={(text) => text && setPath(text)}
        />
        <Button kind="primary" icon={FolderOpen} disabled={opening.isPending} onClick={() => opening.mutate(path)}>
          {opening.isPending ? 'Reading…' : 'Open'}
        </Button>
      </div>
      <Loaded query={listing} waiting="Listing the folder…">
        {({ parent, folders, nFieldFiles }) => (
          <>
            <p role="status">{counted(nFieldFiles, 'field file')} in this folder.</p>
            <div className="card folders">
              {parent !== null && (
                <Button kind="quiet" icon={ArrowUp} onClick={() => setPath(parent)}>
                  Up
                </Button>
              )}
              {folders.map((folder) => (
                <Button key={folder.path} kind="quiet" icon={Folder} onClick={() => setPath(folder.path)}>
                  {folder.name}
                </Button>
              ))}
            </div>
          </>
        )}
      </Loaded>
      {opened.length > 0 && <h2>Open now</h2>}
      {opened.map(({ id, name, survey }) => (
        <p key={id} className="row">
          <a href={addressOf({ project: id, screen: 'map', station: undefined })}>{name}</a>
          <span className="grow cut muted">{survey}</span>
          <IconButton icon={X} label={`Close ${name}. Its edits and runs stay`} onClick={() => closing.mutate(id)} />
        </p>
      ))}
    </div>
  );
}
