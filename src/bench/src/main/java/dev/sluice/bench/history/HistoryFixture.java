package dev.sluice.bench.history;

import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.SqlRunner;
import java.time.Instant;

/**
 * Fills the history tables with a week of data: every bucket of every series at every resolution, each with the maximum
 * number of workers and tenants. The data extends half an hour into the future, so that it stays current during a run.
 */
public final class HistoryFixture {
    public static final int QUEUES = 50;
    public static final int WORKERS = 1_000;

    /** A queue with a surge of one worker's jobs that began ten minutes ago. */
    public static final String SURGING_QUEUE = "queue1";

    /** A queue with a surge of one worker's jobs that began five hours ago. */
    public static final String LONG_SURGING_QUEUE = "queue2";

    public static final String HEALTHY_QUEUE = "queue3";
    public static final String WORKER = "com.acme.jobs.GeneratedWorker1";

    private HistoryFixture() {}

    public static void fillTables(DatabaseConfig database) {
        long now = Instant.now().getEpochSecond();
        SqlRunner.execute(database, """
                insert into history_subjects (environment, kind, name, first_at, last_at)
                select environment, kind, name, %1$d - 8 * 86400, %1$d + 1800 from (
                    select 'production', 'queue', 'queue' || n from generate_series(1, %2$d) n
                    union all select 'production', 'worker', 'com.acme.jobs.GeneratedWorker' || n from generate_series(1, %3$d) n
                    union all select '', 'pulse', '') as names(environment, kind, name)
                on conflict (environment, kind, name) do update set first_at = excluded.first_at""".formatted(now, QUEUES, WORKERS));
        // The samples are inserted in time order, as in production, so that the rows of one series are spread across
        // the table.
        SqlRunner.execute(database, """
                insert into history_samples
                select at, id, step, 0, 20 * step, 20 * step * (50 + 500 * behind), 0, 0, 20 * step, 0, 2000 * step, 0, 4000 * step,
                       case kind when 'queue' then 20 * behind end, case kind when 'queue' then 1000 * (at + step - 1) end, null, null, null,
                       case when kind = 'worker' then '{"parts":{"queue3":[0,200,10000,0,0,200,0,20000,0]},"tenants":{"tenant=customer-1":[0,9,0,0,0,0,0,0,0]}}'
                            when kind = 'queue' then (
                           select json_build_object(
                               'parts', json_object_agg('com.acme.jobs.GeneratedWorker' || n, array[0, jobs, 50 * jobs, 0, 0, jobs, 0, 100 * jobs, 0]),
                               'tenants', json_object_agg('tenant=customer-' || (at / step + n) %% 1000, array[0, step, 0, 0, 0, 0, 0, 0, 0]) filter (where n <= 8))::text
                           from generate_series(1, 16) n,
                                lateral (select step * case when behind = 0 then 1 when n = 1 then 10 else 0.5 end as jobs) j) end
                from history_subjects,
                     (values (10, 3 * 3600, 1800), (60, 86400, 6 * 3600), (1800, 8 * 86400, 8 * 86400)) as tiers(step, of_queues, of_workers),
                     generate_series((%1$d::bigint - case kind when 'worker' then of_workers else of_queues end) / step * step,
                                     %1$d + case kind when 'worker' then 300 else 1800 end, step) as at,
                     lateral (select greatest(0, at - %1$d + case name when 'queue1' then 600 when 'queue2' then 5 * 3600 else -86400 end) as behind) b
                order by at
                on conflict do nothing""".formatted(now));
        SqlRunner.execute(database, "analyze");
    }
}
