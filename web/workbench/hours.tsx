// Shows how a row's opening hours are read, or the hours that its answer's text seems to hold.

import { Button } from "./controls.tsx";
import { Fault, type View } from "./parts.tsx";
import { ask, useLoaded } from "./server.ts";

/** `use` takes what is proposed for an empty `cell`. */
export function Hours(props: { cell: string; text: string; use: (cell: string) => unknown }): View {
  const { cell, text } = props;
  const week = useLoaded(() => ask("week", { cell, text }), cell || text).value;
  if (!week?.cell) return null;
  if (week.days.length === 0) return <Fault message={week.fault ?? undefined} />;
  const isProposed = cell === "";
  return (
    <div class="notice hint">
      <b>{isProposed ? "Are these the opening hours?" : "The next seven days"}</b>
      <dl class="week">
        {week.days.map(([day, hours]) => (
          <div key={day}>
            <dt>{day}</dt>
            <dd>{hours}</dd>
          </div>
        ))}
      </dl>
      {isProposed && (
        <div class="actions">
          <span>
            From “<bdi>{week.cell}</bdi>”. Add any holidays afterwards.
          </span>
          <Button act={() => props.use(week.cell)}>Use these hours</Button>
        </div>
      )}
    </div>
  );
}
