-- One row for each time that jobs were removed, moved or retried. The id is that of its change in the audit log.
create table archives (
    id          bigint primary key,
    -- Names the work in the engine's store, where an id that a restored backup hands out again could be mistaken.
    token       text        not null unique,
    environment text        not null,
    plan        jsonb       not null,
    state       text        not null,
    actor_id    text        not null,
    actor_name  text        not null,
    door        text        not null,
    reason      text,
    created_at  timestamptz not null,
    jobs        bigint      not null,
    census      jsonb
);
create index archives_by_environment on archives (environment, id);
create index archives_unfinished on archives (id) where state in ('RUNNING', 'RESTORING');

-- The jobs, byte for byte and oldest first. A row for each job would cost more than all the rest of a removal.
create table archive_batches (
    archive_id bigint  not null references archives on delete cascade,
    -- How many of the archive's jobs come before these.
    position   bigint  not null,
    place      text    not null,
    payloads   bytea[] not null,
    -- Empty for jobs from a queue.
    scores     text[]  not null,
    primary key (archive_id, position)
);
alter table archive_batches alter column payloads set storage external;
