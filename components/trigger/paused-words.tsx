export function PausedWords({ dagId, schedule }: { dagId: string; schedule?: string | null }) {
  return (
    <>
      <code>{dagId}</code> is paused, so a run waits in the queue until it is unpaused. Unpausing starts its
      schedule too
      {schedule && ` (${schedule})`}, with any catch-up.
    </>
  );
}
