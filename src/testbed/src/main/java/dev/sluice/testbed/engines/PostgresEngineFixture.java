package dev.sluice.testbed.engines;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.testbed.TestPostgres;

/** The fixture of an engine that stores its jobs in a dedicated PostgreSQL server. */
abstract class PostgresEngineFixture implements EngineFixture {
    final TestPostgres postgres = TestPostgres.start();
    final HikariDataSource pool = createPool(postgres.getDatabase().getUrlWithCredentials());

    static HikariDataSource createPool(String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMinimumIdle(1);
        return pool;
    }

    @Override
    public String getAddress() {
        return pool.getJdbcUrl();
    }

    @Override
    public void close() {
        pool.close();
        postgres.close();
    }
}
