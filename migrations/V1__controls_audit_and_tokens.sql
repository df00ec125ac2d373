-- What operators have set. The state's shape depends on the kind.
create table controls (
    environment text collate "C" not null,
    kind        text collate "C" not null,
    name        text collate "C" not null,
    state       jsonb            not null,
    owner_id    text             not null,
    owner_name  text             not null,
    reason      text,
    started_at  timestamptz      not null,
    changed_at  timestamptz      not null,
    change_id   bigint           not null,
    due_at      timestamptz,
    -- Null unless the control alters jobs.
    remind_at   timestamptz,
    primary key (environment, kind, name)
);
create index controls_due on controls (due_at) where due_at is not null;
create index controls_reminder on controls (remind_at) where remind_at is not null;

-- One row for each thing that a change touched. Rows with a revision are also the log from which replicas catch up.
create table audit (
    id             bigint generated always as identity primary key,
    change_id      bigint      not null,
    environment    text,
    revision       bigint,
    revision_id    text,
    at             timestamptz not null,
    actor_id       text        not null,
    actor_name     text        not null,
    door           text        not null,
    action         text        not null,
    kind           text        not null,
    name           text        not null,
    before         jsonb,
    after          jsonb,
    reason         text,
    ignored_checks text[]      not null
);
create index audit_by_change on audit (change_id);
create index audit_by_revision on audit (environment, revision) where revision is not null;
create index audit_by_name on audit (name, environment, id);
create index audit_by_kind on audit (kind, environment, id);
create index audit_by_actor on audit (actor_id, id);

create function refuse_audit_edit() returns trigger language plpgsql as $$
begin
    raise exception 'the audit log is append-only';
end $$;
create trigger audit_is_append_only before update or delete or truncate on audit
    for each statement execute function refuse_audit_edit();

create table tokens (
    -- SHA-256 of the secret, in hex.
    hash        text primary key,
    name        text collate "C" not null unique,
    role        text             not null,
    environment text,
    created_by  text             not null,
    created_at  timestamptz      not null
);

-- Counts from the workers' reports. They live apart from the controls so that counting never locks a control's row.
create table tallies (
    environment text collate "C" not null,
    kind        text collate "C" not null,
    name        text collate "C" not null,
    -- The control's own: counts under an earlier control of the same name do not carry over.
    started_at  timestamptz      not null,
    deferred    bigint           not null,
    dropped     bigint           not null,
    primary key (environment, kind, name)
);

create table known_workers (
    environment text        not null,
    name        text        not null,
    seen_at     timestamptz not null,
    succeeded   bigint      not null,
    failed      bigint      not null,
    primary key (environment, name)
);
