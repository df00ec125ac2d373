-- The key with which every replica seals the console's cookies. It alone signs nobody in: that takes a token's secret.
create table session_key (
    key bytea primary key
);
insert into session_key select sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));

-- Sessions that were signed out of, for as long as a copy of their cookie would otherwise work.
create table ended_sessions (
    id         text primary key,
    expires_at timestamptz not null
);
