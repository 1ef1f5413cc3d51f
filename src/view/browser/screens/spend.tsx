import { scaleBand, scaleLinear } from 'd3-scale';
import { Coins, Gauge } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Allowance, Amount, Spend } from '../../model.ts';
import { agentColour, agentName, view } from '../data.ts';
import { compact, count, day, moment, money, percent, plural, shortDay, toDate } from '../format.ts';
import { Agent, Card, Empty, Figures, Heading, Measured, Some } from '../parts.tsx';
import { link } from '../route.ts';
import { Missing } from './missing.tsx';

type Unit = 'cost' | 'tokens';

const DAY_MS = 86_400_000;
const [FEWEST_DAYS, MOST_DAYS] = [14, 90];
const [LEFT, TOP, BOTTOM] = [52, 10, 26];

const sumOf = (amounts: Amount[], unit: Unit): number => amounts.reduce((sum, amount) => sum + (amount[unit] ?? 0), 0);
const tokensOf = ({ tokens }: Amount): string => (tokens === null ? 'unknown' : compact(tokens));

/** A cost that lacks some calls is only a lower bound. */
const costOf = ({ cost, isPartial }: Amount): string =>
  cost === null ? 'unknown' : `${money(cost)}${isPartial ? '+' : ''}`;

/** Every day up to the last with any spend, so that a pause shows as a gap. */
function calendarOf(days: Spend['days']): string[] {
  const [first, last] = [Date.parse(days[0]?.day ?? ''), Date.parse(days.at(-1)?.day ?? '')];
  const length = Math.min(MOST_DAYS, Math.max(FEWEST_DAYS, (last - first) / DAY_MS + 1));
  return Array.from({ length }, (_, index) =>
    new Date(last - (length - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
}

function Days(props: { days: Spend['days']; unit: Unit; width: number; height: number }): VNode {
  const { unit, width, height } = props;
  const calendar = calendarOf(props.days);
  const days = props.days.filter((one) => calendar.includes(one.day));
  const x = scaleBand(calendar, [LEFT, width - 16]).padding(0.24);
  const most = Math.max(...days.map(({ agents }) => sumOf(agents, unit)));
  const y = scaleLinear([0, Math.max(most, unit === 'cost' ? 0.04 : 4)], [height - BOTTOM, TOP]).nice(4);
  const labelEvery = Math.ceil(72 / x.step());
  return (
    <svg width={width} height={height} aria-label={`${unit} by day`}>
      {y.ticks(4).map((tick) => (
        <g key={tick} class="tick">
          <line x1={LEFT} x2={width} y1={y(tick)} y2={y(tick)} />
          <text x={LEFT - 8} y={y(tick) + 4} text-anchor="end">
            {unit === 'cost' ? money(tick).replace('.00', '') : compact(tick)}
          </text>
        </g>
      ))}
      {calendar.map(
        (date, index) =>
          (calendar.length - 1 - index) % labelEvery === 0 && (
            <text key={date} x={(x(date) ?? 0) + x.bandwidth() / 2} y={height - 6} text-anchor="middle">
              {shortDay(toDate(date))}
            </text>
          ),
      )}
      {days.map(({ day: date, agents }) => (
        <g key={date} class="bar">
          <title>
            {[day(date), ...agents.map((one) => `${agentName(one.key)}: ${costOf(one)}, ${tokensOf(one)} tokens`)].join(
              '\n',
            )}
          </title>
          {agents.map(({ key }, index) => {
            const [low, high] = [y(sumOf(agents.slice(0, index), unit)), y(sumOf(agents.slice(0, index + 1), unit))];
            return (
              <rect
                key={key}
                class={agentColour(key)}
                x={x(date)}
                width={x.bandwidth()}
                y={high}
                height={low - high}
                rx={2}
              />
            );
          })}
        </g>
      ))}
    </svg>
  );
}

function Shares({ by, amounts, unit }: { by: 'agent' | 'model' | 'branch'; amounts: Amount[]; unit: Unit }): VNode {
  const ranked = amounts.toSorted((a, b) => (b[unit] ?? -1) - (a[unit] ?? -1));
  const most = ranked[0]?.[unit] || 1;
  return (
    <Card title={`By ${by}`}>
      <div class="shares">
        <Some of={ranked} first={6}>
          {(amount) => (
            <div key={amount.key} class={`share ${by === 'agent' ? agentColour(amount.key) : 'hue-accent'}`}>
              <span title={amount.key}>{by === 'agent' ? agentName(amount.key) : amount.key}</span>
              <span class="muted">{unit === 'cost' ? tokensOf(amount) : costOf(amount)}</span>
              <b>{unit === 'cost' ? costOf(amount) : tokensOf(amount)}</b>
              <Meter share={(amount[unit] ?? 0) / most} />
            </div>
          )}
        </Some>
      </div>
    </Card>
  );
}

const Meter = ({ share }: { share: number }): VNode => (
  <span class="meter">
    <i style={{ width: percent(Math.min(1, share)) }} />
  </span>
);

function AllowanceRow({ allowance }: { allowance: Allowance }): VNode {
  const { agent, usedPercent, limitedUntil, limitIsEstimate } = allowance;
  const used = usedPercent === undefined ? 'Not reported' : `${Math.round(usedPercent)}% used`;
  return (
    <div class={`share ${limitedUntil ? 'error' : agentColour(agent)}`}>
      <span>{agentName(agent)}</span>
      <span />
      <b class={limitedUntil || usedPercent !== undefined ? '' : 'muted'}>{limitedUntil ? 'At its limit' : used}</b>
      <Meter share={limitedUntil ? 1 : (usedPercent ?? 0) / 100} />
      {limitedUntil && <small>{`Until ${limitIsEstimate ? 'about ' : ''}${moment(limitedUntil)}`}</small>}
    </div>
  );
}

const Allowances = ({ allowances }: { allowances: Allowance[] }): VNode => (
  <Card title="Allowances" aside={`As of ${moment(view.builtAt)}`}>
    {allowances.length > 0 ? (
      <div class="shares across">
        {allowances.map((allowance) => (
          <AllowanceRow key={allowance.agent} allowance={allowance} />
        ))}
      </div>
    ) : (
      <Empty icon={Gauge} title="No agent has reported its allowance" run="mixai status">
        To see which agents can take work now:
      </Empty>
    )}
  </Card>
);

function Totals({ spend: { total, calls, unpricedModels, uncounted, pricesOf } }: { spend: Spend }): VNode {
  const gaps = [
    unpricedModels.length > 0 && `models with no known price (${unpricedModels.join(', ')})`,
    uncounted > 0 && `${plural(uncounted, 'conversation')} with no token counts`,
  ].filter(Boolean);
  return (
    <section class="card totals">
      <Figures of={{ 'Estimated cost': costOf(total), Tokens: tokensOf(total), 'Model calls': count(calls) }} />
      <p class="muted">
        An estimate, from what agents report and list prices of {pricesOf}. A subscription is billed otherwise.
        {gaps.length > 0 && ` It leaves out ${gaps.join(', and ')}.`}
      </p>
    </section>
  );
}

export function SpendScreen({ show }: { show: string }): VNode {
  if (!view.spend) return <Missing />;
  const { total, days, agents, models, branches, allowances } = view.spend;
  const unit = show === 'tokens' || (show !== 'cost' && !total.cost) ? 'tokens' : 'cost';
  const isCut = days.length > 0 && (days[0]?.day ?? '') < (calendarOf(days)[0] ?? '');
  return (
    <>
      <Heading title="Spend" lead="What this project’s conversations and runs have used.">
        {days.length > 0 && (
          <nav class="chips" aria-label="Unit">
            <a class="chip" href={link('spend', '', 'cost')} aria-current={unit === 'cost'}>
              Cost
            </a>
            <a class="chip" href={link('spend', '', 'tokens')} aria-current={unit === 'tokens'}>
              Tokens
            </a>
          </nav>
        )}
      </Heading>
      {days.length > 0 ? (
        <>
          <Totals spend={view.spend} />
          <section class="card">
            <header>
              <h2>
                {unit === 'cost' ? 'Estimated cost' : 'Tokens'} by day{isCut && `, for the last ${MOST_DAYS} days`}
              </h2>
              <span class="legend">
                {agents.map(({ key }) => (
                  <Agent key={key} id={key} />
                ))}
              </span>
            </header>
            <Measured class="chart days">
              {(width, height) => <Days days={days} unit={unit} width={width} height={height} />}
            </Measured>
          </section>
          <div class="thirds">
            <Shares by="agent" amounts={agents} unit={unit} />
            <Shares by="model" amounts={models} unit={unit} />
            <Shares by="branch" amounts={branches} unit={unit} />
          </div>
        </>
      ) : (
        <div class="card">
          <Empty icon={Coins} title="Nothing spent yet" run="mixai view">
            Tokens are counted from the agents’ own transcripts. Work with one in this project, and build the page
            again.
          </Empty>
        </div>
      )}
      <Allowances allowances={allowances} />
    </>
  );
}
