-- The lease of the replica that runs the leader-only background jobs. It has at most one row.
-- Unlogged, because it is renewed every second and a lost row only causes a new election.
create unlogged table leader_lease (
    singleton  boolean primary key default true check (singleton),
    -- Random for each period of leadership. Writes that must happen once are fenced with it.
    term       uuid        not null,
    renewed_at timestamptz not null
);

-- The per-job leases that the election replaces. Without them, a replica of release 0.1.0 neither evaluates alerts
-- nor samples queues, so it cannot duplicate the leader's work during a rolling upgrade.
drop table alert_turns, history_samplings;
