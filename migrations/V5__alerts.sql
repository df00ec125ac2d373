-- Each alert that is about to fire, is firing, or ended within the last day.
create table alerts (
    id          bigint generated always as identity primary key,
    environment text    not null,
    kind        text    not null,
    -- What it is about, such as a queue. Empty if it is about the whole environment.
    subject     text    not null,
    bad_since   timestamptz,
    fired_at    timestamptz,
    fine_since  timestamptz,
    ended_at    timestamptz,
    relapses    integer not null,
    -- Whether the channel has heard that it fires, and whether a silence has come since.
    told        boolean not null,
    hushed      boolean not null,
    summary     text    not null,
    -- One line for each finding.
    diagnosis   text    not null,
    command     text,
    explained_at timestamptz,
    unique (environment, kind, subject)
);

create table alert_silences (
    id          bigint generated always as identity primary key,
    environment text        not null,
    -- One alert, or a kind of alert.
    name        text        not null,
    ends_at     timestamptz not null,
    actor_id    text        not null,
    actor_name  text        not null,
    reason      text,
    unique (environment, name)
);

-- The two below change every few seconds and refill themselves, so they are kept out of the write-ahead log.

-- When each kind of alert is next looked at. A replica takes a turn by moving the time forward.
create unlogged table alert_turns (
    environment text        not null,
    kind        text        not null,
    due_at      timestamptz not null,
    holder      text        not null,
    primary key (environment, kind)
);

-- The last minutes of each job store's memory.
create unlogged table memory_samples (
    environment text   not null,
    at_millis   bigint not null,
    used_bytes  bigint not null
);

-- An alert goes ahead of the announcements that wait for its channel.
alter table outbox add column urgent boolean not null default false;
