import { scaleTime } from 'd3-scale';
import type { VNode } from 'preact';
import type { Handoff } from '../../model.ts';
import { agentColour, agentName } from '../data.ts';
import { moment, shortDay, timeOfDay } from '../format.ts';
import { BranchName, Measured } from '../parts.tsx';
import { link } from '../route.ts';

const LANE = 40;
const AXIS = 26;
const MARGIN = 22;
const SPACING = 17;
const HOUR_MS = 3_600_000;

export interface Lane {
  name: string;
  /** Newest first. */
  handoffs: Handoff[];
}

/** Handoffs of one afternoon would hide each other in a month's lane, so each moves aside for the later ones. */
function spread(places: number[], room: number): number[] {
  const gap = Math.min(SPACING, room / places.length);
  const moved: number[] = [];
  for (const [index, x] of places.entries()) {
    const leftmost = MARGIN + gap * (places.length - 1 - index);
    moved.push(Math.max(leftmost, Math.min(x, (moved.at(-1) ?? Infinity) - gap)));
  }
  return moved;
}

function Chart({ lanes, width }: { lanes: Lane[]; width: number }): VNode {
  const times = lanes.flatMap(({ handoffs }) => handoffs.map(({ date }) => Date.parse(date)));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const slack = Math.max(HOUR_MS / 2, (last - first) * 0.04);
  const scale = scaleTime([first - slack, last + slack], [MARGIN, width - MARGIN]);
  const height = AXIS + lanes.length * LANE;
  return (
    <svg width={width} height={height} aria-label="Handoffs over time, by branch">
      {scale.ticks(Math.max(3, Math.floor(width / 130))).map((tick) => (
        <g key={tick.getTime()} class="tick">
          <line x1={scale(tick)} x2={scale(tick)} y1={AXIS - 4} y2={height} />
          <text x={scale(tick)} y={13} text-anchor="middle">
            {timeOfDay(tick) === '00:00' ? shortDay(tick) : timeOfDay(tick)}
          </text>
        </g>
      ))}
      {lanes.map(({ name, handoffs }, row) => {
        const y = AXIS + (row + 0.5) * LANE;
        const xs = spread(
          handoffs.map(({ date }) => scale(Date.parse(date))),
          width - 2 * MARGIN,
        );
        return (
          <g key={name}>
            {handoffs.map(({ id, by }, index) => (
              <line
                key={id}
                class={`stint ${agentColour(by)}`}
                x1={xs[index + 1] ?? xs[index]}
                x2={xs[index]}
                y1={y}
                y2={y}
              />
            ))}
            {handoffs
              .map(({ id, by, title, date, hitLimit, ending }, index) => (
                <a key={id} href={link('handoff', id)} class={`stop ${agentColour(by)}`} tabIndex={-1}>
                  <title>{`${title}\n${agentName(by)} ${ending ?? ''}\n${moment(date)}`}</title>
                  {hitLimit && <circle class="limit" cx={xs[index]} cy={y} r={9} />}
                  <circle cx={xs[index]} cy={y} r={6} />
                </a>
              ))
              .reverse()}
          </g>
        );
      })}
    </svg>
  );
}

export const Lanes = ({ lanes }: { lanes: Lane[] }): VNode => (
  <div class="lanes">
    <div style={{ paddingTop: `${AXIS}px` }}>
      {lanes.map(({ name }) => (
        <a key={name} href={link('work', name)} title={name} style={{ height: `${LANE}px` }}>
          <BranchName name={name} />
        </a>
      ))}
    </div>
    <Measured class="chart">{(width) => <Chart lanes={lanes} width={width} />}</Measured>
  </div>
);
