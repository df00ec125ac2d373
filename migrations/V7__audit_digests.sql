-- What each full block of 512 audit ids holds, so that a search can pass over it. The servers fill this in the background,
-- and a block without a row is read whole.
create table audit_digests (
    block        bigint primary key,
    -- With '' for the entries of no environment.
    environments text[]      not null,
    earliest     timestamptz not null,
    signature    bytea       not null
-- A compressed signature would be unpacked for every bit that is asked of it.
) with (toast_tuple_target = 8160);
