-- The queues and workers that have a history.
create table history_subjects (
    id          integer generated always as identity primary key,
    environment text   not null,
    kind        text   not null,
    name        text   not null,
    engine      text,
    -- Times are in seconds since 1970, since they are mostly added to and divided.
    first_at    bigint not null,
    last_at     bigint not null,
    unique (environment, kind, name)
);

-- What is known of one subject during one step of time. Every replica adds its own share to the same row.
create table history_samples (
    at                 bigint   not null,
    subject_id         integer  not null references history_subjects on delete cascade,
    step_seconds       smallint not null,
    enqueued           real     not null,
    started            real     not null,
    latency_millis     real     not null,
    deferred           real     not null,
    dropped            real     not null,
    succeeded          real     not null,
    failed             real     not null,
    duration_millis    real     not null,
    sampled            real     not null,
    reader_millis      real     not null,
    -- The newest reading of the queue's length, and the newest look into its engine's store.
    backlog            bigint,
    backlog_at_millis  bigint,
    oldest_millis      bigint,
    engine_processes   integer,
    engine_at_millis   bigint,
    -- The heaviest workers of a queue or queues of a worker, and the heaviest tenants, as JSON.
    mix                text,
    primary key (subject_id, step_seconds, at)
) with (fillfactor = 80);

-- When each environment's engine was last looked into, so that one replica does it for all.
create table history_samplings (
    environment text primary key,
    at          bigint not null
);

-- A diagnosis asks which controls changed just before a queue began to grow.
create index audit_changes_by_time on audit (environment, at) where revision is not null;
