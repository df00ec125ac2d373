package dev.sluice.demo;

import com.zaxxer.hikari.HikariDataSource;
import demo.MailJob;
import demo.ReportJob;
import java.util.List;
import org.jobrunr.storage.StorageProvider;
import org.jobrunr.storage.sql.postgres.PostgresStorageProvider;

/** JobRunr's storage in PostgreSQL, shared by the load generator and both processes. */
record JobStorage(HikariDataSource pool, StorageProvider provider) {
    static final List<String> JOB_CLASSES = List.of(MailJob.class.getName(), ReportJob.class.getName());

    static JobStorage openStorage(String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMinimumIdle(1);
        pool.setMaximumPoolSize(6);
        return new JobStorage(pool, new PostgresStorageProvider(pool));
    }
}
