package dev.sluice.bench.interfaces;

import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.bench.harness.ServerFixture;
import dev.sluice.testbed.SqlRunner;
import java.util.stream.IntStream;

/** The amount of data on a server. */
record DataSetSize(String label, int flags, int limits, int auditRows, int streams) {
    static final String LIMITED_WORKER = "com.acme.LimitedJob";
    static final DataSetSize DEFAULT = new DataSetSize("default", FlagCatalog.DEFAULT_SIZE, 90, 100_000, 500);
    static final DataSetSize LARGE = new DataSetSize("ten times", FlagCatalog.LARGE_SIZE, 900, 1_000_000, 5_000);

    /** Adds the missing flags, limits and audit rows to the server. Opens no streams. */
    void fillServer(ServerFixture fixture) {
        fixture.loadFlags(flags);
        IntStream.range(0, limits)
                .parallel()
                .forEach(n -> fixture.getAdminApi()
                        .put("/api/v1/limits/" + LIMITED_WORKER + n, "{\"rate\": \"50/s\"}")
                        .requireSuccess());
        // The generated audit rows are duplicates of a real row, one minute apart, with ids below those of all real
        // rows.
        SqlRunner.execute(fixture.getServer().getDatabase(), """
                insert into audit (id, change_id, environment, revision, revision_id, at, actor_id, actor_name, door, action,
                                   kind, name, before, after, reason, ignored_checks) overriding system value
                select n, n, environment, n, revision_id, at + n * interval '1 minute', 'user' || n %% 40, 'User ' || n %% 40,
                       door, action, kind, 'run_jobs_com.acme.PastJob' || -n %% 5000, after, after, 'incident ' || -n / 20,
                       ignored_checks
                from (select * from audit where kind = 'flag' and id > 0 order by id limit 1) as model,
                     generate_series(-%d, least(0, (select min(id) from audit)) - 1) as n;
                analyze audit""".formatted(auditRows));
    }
}
